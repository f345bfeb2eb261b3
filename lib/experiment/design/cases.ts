import { isTooDeep, own } from "../../base/json.ts";
import { infinitiesIn, parseUnrounded } from "../../base/numbers.ts";
import { type Input, mismatch } from "../../protocol/fields.ts";
import type { Protocol } from "../../protocol/schema.ts";
import type { Experiment } from "./schema.ts";
import { isBlank, numberOf, textOf } from "./values.ts";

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
  try {
    const parsed = parseUnrounded(text, "whole");
    const [rounded] = infinitiesIn(parsed);
    return rounded || isTooDeep(parsed) ? undefined : parsed;
  } catch {
    return undefined;
  }
}
