import { passes, verdictName } from "../../../experiment/report/baseline.ts";
import type { BaselineComparison } from "../../../experiment/stats/baseline-schema.ts";

/** All that a report of the gate says. */
export type GateOutcome = { experiment: string; comparison: BaselineComparison; allowUnclear: boolean };

export function headline({ experiment, comparison, allowUnclear }: GateOutcome): string {
  const hasPassed = passes(comparison, allowUnclear);
  const excuse = hasPassed && comparison.verdict === "unclear" ? ", which --allow-unclear accepts" : "";
  return `${experiment} ${hasPassed ? "passed" : "failed"} against its baseline: ${verdictName(comparison)}${excuse}`;
}

/** Keeps a name to one line, and to the characters that XML allows, with JSON's escapes. */
export function oneLine(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
