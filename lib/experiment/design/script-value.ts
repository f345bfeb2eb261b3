import type { ScriptOutcome } from "../../data/workspace/engine.ts";
import type { Metric } from "./schema.ts";

const MAX_REASON_LENGTH = 200;
const WORD = /[\p{L}\p{N}_$]+|[^\p{ASCII}]/gu;

/** The words of the sandbox's usual errors. */
const SANDBOX_WORDS =
  `Error TypeError ReferenceError SyntaxError RangeError InternalError JSON NaN Infinity BigInt Map Set
  Promise The a an argument array awaits be can cannot character convert data define defined deep end expecting export
  expression for function hold in initialized input invalid is it iterable length line main must name named never not
  nothing null number object of overflow promise property read result return returned s script set settles stack statement
  string symbol t that the to token undefined unexpected Unexpected value which with`.match(WORD);

/** A `code` metric's value, or the reason that it has none. */
export function scriptValue(
  code: string,
  bounds: Metric["bounds"],
  outcome: Exclude<ScriptOutcome, { type: "aborted" }>,
): number | null | string {
  if (outcome.type === "error") {
    if (outcome.code === "script_timeout") return "The script ran out of time; look for an endless loop";
    return outcome.code === "script_memory" ? "The script ran out of memory" : withoutData(outcome.message, code);
  }
  const value = typeof outcome.value === "boolean" ? Number(outcome.value) : outcome.value;
  if (value === null) return null;
  if (typeof value !== "number") {
    const kind = Array.isArray(value) ? "a list" : typeof value === "string" ? "a string" : "an object";
    return `main returned ${kind}, and must return a number, a boolean or null`;
  }
  const isInBounds = value >= (bounds?.[0] ?? -Infinity) && value <= (bounds?.[1] ?? Infinity);
  return isInBounds ? value : "main returned a number outside the metric's bounds";
}

/** A message may quote the answer, and outlives a deleted run. So it keeps only the sandbox's and the script's words. */
function withoutData(message: string, code: string): string {
  const known = new Set([...(SANDBOX_WORDS ?? []), ...(code.match(WORD) ?? [])]);
  const [, text = "", line = ""] = /^(.*?)( \(line \d{1,5}\))?$/s.exec(message) ?? [];
  const masked = text.replace(WORD, (word) => (known.has(word) ? word : "…"));
  return (
    masked
      .replace(/[^ -~…\p{L}\p{N}]/gu, " ")
      .replace(/…[^\p{L}\p{N}]*…/gu, "…")
      .slice(0, MAX_REASON_LENGTH) + line
  );
}
