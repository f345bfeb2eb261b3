import { INEXACT, inexactNumbers } from "../../../lib/base/numbers.ts";
import { collect, pathOf } from "../../../lib/base/problem.ts";
import { invalid, Refusal } from "../../../lib/base/refusal.ts";

/** Refuses valid JSON with a number that parsing would round, under one of the keys from which runs get their values. */
export function refuseRounded(source: string, valueKeys: string[]): void {
  const paths = [...inexactNumbers(source, "whole")].filter((path) => path.some((key) => valueKeys.includes(key)));
  const message = `${INEXACT}; give it as a string`;
  if (paths.length > 0) throw invalid(collect(paths.map((path) => ({ path: pathOf(...path), message }))));
}

export function readJson(source: string, valueKeys: string[]): unknown {
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch {
    throw new Refusal("malformed", "The body is not valid JSON");
  }
  refuseRounded(source, valueKeys);
  return value;
}
