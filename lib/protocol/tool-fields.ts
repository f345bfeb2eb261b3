import { isObject } from "../base/json.ts";
import { parseUnrounded } from "../base/numbers.ts";
import { type FieldValues, fieldValues } from "./field-values.ts";
import type { Fields } from "./fields.ts";

/** A tool node's fields, from the JSON object that its tool returned. A single field may also take any other result. */
export function toolFields(declared: Fields, result: string): FieldValues {
  const [only, ...others] = Object.entries(declared);
  if (!only) return { ok: true, value: {} };
  const [name, { type }] = only;
  const value = jsonOrText(result);
  if (isObject(value) || others.length > 0) return fieldValues(declared, value, "drop");
  return fieldValues(declared, { [name]: type === "string" && typeof value !== "string" ? result : value }, "drop");
}

function jsonOrText(text: string): unknown {
  try {
    return parseUnrounded(text, "whole");
  } catch {
    return text;
  }
}
