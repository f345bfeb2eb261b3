import { isObject, isTooDeep, own, TOO_DEEP } from "../base/json.ts";
import { advice, kindOf, quote } from "../base/phrases.ts";
import { type Fields, misfit, type Shape } from "./fields.ts";

export type FieldValues = { ok: true; value: Record<string, unknown> } | { ok: false; message: string };

/** What to do with a key that isn't declared: a script's is a bug, and a model's is noise. */
type Strays = "refuse" | "drop";

/** A value as exactly the declared fields, in their order, at every level; or the first thing that is wrong with it. */
export function fieldValues(declared: Fields, value: unknown, strays: Strays = "refuse"): FieldValues {
  if (!isObject(value)) return { ok: false, message: `the result must be an object of fields, not ${kindOf(value)}` };
  const [message] = objectFaults(declared, value, [], strays);
  return message === undefined ? { ok: true, value: declaredPart(declared, value) } : { ok: false, message };
}

function* objectFaults(
  declared: Fields,
  value: Record<string, unknown>,
  path: string[],
  strays: Strays,
): Generator<string> {
  const stray = strays === "refuse" ? Object.keys(value).find((key) => !Object.hasOwn(declared, key)) : undefined;
  if (stray !== undefined) {
    yield faultAt([...path, stray], `is not declared in output; ${advice(stray, Object.keys(declared), "fields")}`);
  }
  for (const [name, field] of Object.entries(declared)) {
    const inner = own(value, name) ?? null;
    if (inner !== null) yield* valueFaults(field, inner, [...path, name], strays);
    else if (field.required) yield faultAt([...path, name], "is required");
  }
}

function* valueFaults(shape: Shape, value: unknown, path: string[], strays: Strays): Generator<string> {
  const isInfinite = typeof value === "number" && !Number.isFinite(value);
  const fault = isInfinite ? `cannot be ${value}` : (misfit(shape, value) ?? (isTooDeep(value) ? TOO_DEEP : undefined));
  if (fault) yield faultAt(path, fault);
  else if (shape.properties && isObject(value)) yield* objectFaults(shape.properties, value, path, strays);
  else if (shape.items && Array.isArray(value)) {
    for (const [index, item] of value.entries())
      yield* valueFaults(shape.items, item, [...path, String(index)], strays);
  }
}

function faultAt(path: string[], fault: string): string {
  return `field ${quote(path.join("."))} ${fault}`;
}

function declaredPart(declared: Fields, value: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(declared).map(([name, field]) => [name, shaped(field, own(value, name))]));
}

function shaped({ properties, items }: Shape, value: unknown): unknown {
  if (properties && isObject(value)) return declaredPart(properties, value);
  if (items && Array.isArray(value)) return value.map((item) => shaped(items, item));
  return value ?? null;
}
