/** How `JSON.stringify` writes half of a surrogate pair, and nothing else. Escaped backslashes are matched to skip them. */
const LONE_SURROGATE = /\\\\|\\ud[89a-f][\da-f]{2}/g;

/** A JSON value with U+FFFD for each half of a surrogate pair, over which providers refuse a whole request. */
export function wellFormed<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  const mended = json.replace(LONE_SURROGATE, (found) => (found === "\\\\" ? found : "\ufffd"));
  return mended === json ? value : JSON.parse(mended);
}
