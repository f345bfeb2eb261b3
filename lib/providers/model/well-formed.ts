/** How `JSON.stringify` writes half of a surrogate pair, and nothing else. Escaped backslashes are matched to skip them. */
const LONE_SURROGATE = /\\\\|\\ud[89a-f][\da-f]{2}/g;

/** Replaces each lone surrogate with U+FFFD. Providers reject a whole request that contains one. */
export function wellFormed<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  const repaired = json.replace(LONE_SURROGATE, (found) => (found === "\\\\" ? found : "\ufffd"));
  return repaired === json ? value : JSON.parse(repaired);
}
