import { isObject, own, valueAt } from "../base/json.ts";
import { clausesOf, isComparison, passes } from "./conditions.ts";
import type { Condition, Test } from "./flow-schema.ts";
import type { Guard } from "./people-schema.ts";

export function guardOf(guard: Guard): { tool: string; when?: Condition } {
  return typeof guard === "string" ? { tool: guard } : guard;
}

/** Whether `<connection>/<tool>` or `<connection>/*` takes in this tool. */
export function covers(pattern: string, tool: string): boolean {
  return pattern === tool || (pattern.endsWith("/*") && tool.startsWith(pattern.slice(0, -1)));
}

/** A missing argument, or one of a type that the test doesn't speak of, settles nothing: the tool may read "500" as 500. */
function clearlyFails(test: Test, value: unknown): boolean {
  if (value === null || isObject(value) || Array.isArray(value)) return false;
  const { not = [], ...bounds } = isComparison(test) ? test : { not: test };
  const examples = [not, Object.values(bounds)].flat();
  return examples.some((example) => typeof example === typeof value) && !passes(test, value);
}

/** A call goes ahead unasked only if every guard of its tool is clearly false for these arguments. */
export function needsApproval(guards: readonly Guard[], tool: string, given: Record<string, unknown>): boolean {
  // `a.b` may be a key or a path. A call that has both must not pass on the one that its tool ignores.
  const rulesOut = ([name, test]: [string, Test]): boolean => {
    const readings = [own(given, name), valueAt(given, name.split("."))].filter((value) => value !== undefined);
    return readings.length > 0 && readings.every((value) => clearlyFails(test, value));
  };
  return guards.map(guardOf).some(({ tool: pattern, when }) => {
    const isRuledOut = when !== undefined && clausesOf(when).every((clause) => Object.entries(clause).some(rulesOut));
    return covers(pattern, tool) && !isRuledOut;
  });
}
