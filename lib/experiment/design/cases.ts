import { own } from "../../base/json.ts";
import { type Input, mismatch } from "../../protocol/fields.ts";
import type { Protocol } from "../../protocol/schema.ts";
import type { Experiment, Metric } from "./schema.ts";
import { isBlank, jsonIn, numberOf, textOf } from "./values.ts";

/**
 * One run's inputs: the case's columns, else the fixed inputs. Only inputs that the protocol declares are included, so
 * a column of expected answers never reaches an agent. An unconvertible value is left for validation to reject.
 */
export function caseInput(
  protocol: Protocol,
  experiment: Experiment,
  row: Record<string, unknown> | undefined,
): Record<string, unknown> {
  const entries = Object.entries(protocol.inputs).map(([name, { type }]): [string, unknown] => {
    const value = own(row ?? {}, name);
    return [name, isBlank(value) ? own(experiment.input ?? {}, name) : (converted(value, type) ?? value)];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** The columns that hold a metric's expected answer, each with the keys that name it. */
export function expectedColumns({ equals, contains, judge }: Metric): { keys: string[]; column: string }[] {
  const named = [
    { keys: ["equals"], column: equals?.column },
    { keys: ["contains"], column: contains?.column },
    { keys: ["judge", "reference"], column: judge?.reference?.column },
  ];
  return named.flatMap(({ keys, column }) => (column === undefined ? [] : [{ keys, column }]));
}

function converted(value: unknown, type: Input["type"]): unknown {
  if (!mismatch({ type }, value)) return value;
  const candidate = readAs(value, type);
  return mismatch({ type }, candidate) ? undefined : candidate;
}

function readAs(value: unknown, type: Input["type"]): unknown {
  if (type === "string") return textOf(value);
  if (type === "integer" || type === "number") return numberOf(value);
  const text = textOf(value).trim();
  if (type === "boolean") return own({ true: true, 1: true, false: false, 0: false }, text.toLowerCase());
  return jsonIn(text);
}
