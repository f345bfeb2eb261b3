import { isObject, isTooDeep, own, TOO_DEEP } from "../base/json.ts";
import { advice, kindOf, quote } from "../base/phrases.ts";
import { type Fields, mismatch, type Shape } from "./fields.ts";

export type FieldValues = { ok: true; value: Record<string, unknown> } | { ok: false; message: string };

/** What to do with an undeclared key: refuse it from a script, where it is a bug, and drop it from a model. */
type ExtraKeys = "refuse" | "drop";

/** Reduces a value to exactly the declared fields, in their order, at every level; or gives its first problem. */
export function fieldValues(declared: Fields, value: unknown, extras: ExtraKeys = "refuse"): FieldValues {
  if (!isObject(value)) return { ok: false, message: `the result must be an object of fields, not ${kindOf(value)}` };
  const [message] = objectErrors(declared, value, [], extras);
  return message === undefined ? { ok: true, value: declaredPart(declared, value) } : { ok: false, message };
}

function* objectErrors(
  declared: Fields,
  value: Record<string, unknown>,
  path: string[],
  extras: ExtraKeys,
): Generator<string> {
  const extra = extras === "refuse" ? Object.keys(value).find((key) => !Object.hasOwn(declared, key)) : undefined;
  if (extra !== undefined) {
    yield errorAt([...path, extra], `is not declared in output; ${advice(extra, Object.keys(declared), "fields")}`);
  }
  for (const [name, field] of Object.entries(declared)) {
    const inner = own(value, name) ?? null;
    if (inner !== null) yield* valueErrors(field, inner, [...path, name], extras);
    else if (field.required) yield errorAt([...path, name], "is required");
  }
}

function* valueErrors(shape: Shape, value: unknown, path: string[], extras: ExtraKeys): Generator<string> {
  const isInfinite = typeof value === "number" && !Number.isFinite(value);
  const error = isInfinite
    ? `cannot be ${value}`
    : (mismatch(shape, value) ?? (isTooDeep(value) ? TOO_DEEP : undefined));
  if (error) yield errorAt(path, error);
  else if (shape.properties && isObject(value)) yield* objectErrors(shape.properties, value, path, extras);
  else if (shape.items && Array.isArray(value)) {
    for (const [index, item] of value.entries())
      yield* valueErrors(shape.items, item, [...path, String(index)], extras);
  }
}

function errorAt(path: string[], error: string): string {
  return `field ${quote(path.join("."))} ${error}`;
}

function declaredPart(declared: Fields, value: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(declared).map(([name, field]) => [name, shaped(field, own(value, name))]));
}

function shaped({ properties, items }: Shape, value: unknown): unknown {
  if (properties && isObject(value)) return declaredPart(properties, value);
  if (items && Array.isArray(value)) return value.map((item) => shaped(items, item));
  return value ?? null;
}
