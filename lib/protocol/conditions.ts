import { isObject } from "../base/json.ts";
import type { Clause, Condition, Test } from "./flow-schema.ts";
import type { Target } from "./references.ts";

export type Source = Extract<Target, { kind: "input" | "field" }>;

/** Reads `<node>.<field>` or `input.<name>`, either of which may go on into its value. */
export function sourceOf(written: string): Source {
  const [first = "", ...path] = written.split(".");
  return first === "input" ? { kind: "input", path } : { kind: "field", node: first, path };
}

export function clausesOf(condition: Condition | undefined): Clause[] {
  return condition === undefined ? [] : Array.isArray(condition) ? condition : [condition];
}

export function nodesTested(condition: Condition | undefined): string[] {
  const sources = clausesOf(condition).flatMap(Object.keys).map(sourceOf);
  return [...new Set(sources.flatMap((source) => (source.kind === "field" ? source.node : [])))];
}

export function isComparison(test: Test): test is Exclude<Test, string | number | boolean | null | unknown[]> {
  return isObject(test);
}

/** A missing value is null, and null passes only a test that asks for it. */
export function passes(test: Test, value: unknown = null): boolean {
  if (!isComparison(test)) return [test].flat().some((wanted) => wanted === value);
  const { not, above, below, atLeast, atMost } = test;
  if (value === null || (not !== undefined && passes(not, value))) return false;
  const number = typeof value === "number" ? value : Number.NaN;
  return (
    (above === undefined || number > above) &&
    (below === undefined || number < below) &&
    (atLeast === undefined || number >= atLeast) &&
    (atMost === undefined || number <= atMost)
  );
}

export function holds(condition: Condition, read: (source: Source) => unknown): boolean {
  return clausesOf(condition).some((clause) =>
    Object.entries(clause).every(([written, test]) => passes(test, read(sourceOf(written)))),
  );
}

const SIGNS = { above: ">", below: "<", atLeast: "≥", atMost: "≤" } as const;

/** A condition in a line, such as `classify.queue is billing or other`. */
export function describeCondition(condition: Condition): string {
  const values = (test: Test): string => [test].flat().map(String).join(" or ");
  const phrases = (test: Test): string[] => {
    if (!isComparison(test)) return [`is ${values(test)}`];
    const bounds = (["above", "atLeast", "below", "atMost"] as const).filter((key) => test[key] !== undefined);
    return [
      ...(test.not === undefined ? [] : [`is not ${values(test.not)}`]),
      ...bounds.map((key) => `${SIGNS[key]} ${test[key]}`),
    ];
  };
  const describe = (clause: Clause): string =>
    Object.entries(clause)
      .map(([source, test]) => `${source} ${phrases(test).join(" and ")}`)
      .join(" and ");
  return clausesOf(condition).map(describe).join(", or ");
}
