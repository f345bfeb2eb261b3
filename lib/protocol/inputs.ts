import { own } from "../base/json.ts";
import { advice, quote } from "../base/phrases.ts";
import { collect, type Parsed, type Problem, pathOf } from "../base/problem.ts";
import { type Input, mismatch } from "./fields.ts";
import type { Protocol } from "./schema.ts";

/** A run's inputs in declaration order with defaults filled in, or everything that is wrong with them. */
export function resolveInputs(protocol: Protocol, given: Record<string, unknown>): Parsed<Record<string, unknown>> {
  const problems = collect(inputProblems(protocol, given));
  if (problems.length > 0) return { ok: false, problems };
  const entries = Object.entries(protocol.inputs).map(([name, input]) => [name, own(given, name) ?? input.default]);
  return { ok: true, value: Object.fromEntries(entries) };
}

export function* defaultProblems(protocol: Protocol): Generator<Problem> {
  for (const [name, input] of Object.entries(protocol.inputs)) {
    const message = input.default === undefined ? undefined : valueProblem(input, input.default);
    if (message) yield { path: pathOf("inputs", name, "default"), message };
  }
}

function* inputProblems({ inputs }: Protocol, given: Record<string, unknown>): Generator<Problem> {
  for (const [name, input] of Object.entries(inputs)) {
    const message = valueProblem(input, own(given, name));
    if (message) yield { path: pathOf("input", name), message };
  }
  for (const name of Object.keys(given)) {
    if (Object.hasOwn(inputs, name)) continue;
    const message = `unknown input ${quote(name)}; ${advice(name, Object.keys(inputs), "inputs")}`;
    yield { path: pathOf("input", name), message };
  }
}

function valueProblem(input: Input, value: unknown): string | undefined {
  if (value === undefined) return input.default === undefined ? "is required" : undefined;
  return value === null && input.default === null ? undefined : mismatch(input, value);
}
