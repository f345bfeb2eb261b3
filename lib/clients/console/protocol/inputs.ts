import { FILE_KINDS, type FileInfo, type FileKind, isFile } from "../../../base/files.ts";
import { isObject, valueAt } from "../../../base/json.ts";
import { INEXACT, inexactNumbers, roundTrips } from "../../../base/numbers.ts";
import type { Values } from "../parts/kept.ts";

export type Declared = {
  name: string;
  /** As written, so perhaps an alias such as `int`. */
  type: string;
  choices?: unknown[];
  accept?: FileKind[];
  description?: string;
  /** Undefined where the input is required. */
  fallback: unknown;
};

export function declaredInputs(protocol: unknown): Declared[] {
  const inputs = valueAt(protocol, ["inputs"]);
  return Object.entries(isObject(inputs) ? inputs : {}).map(([name, input]) => {
    const { type, enum: values, description, default: fallback, accept } = isObject(input) ? input : bare(input);
    const isBoolean = type === "boolean" || type === "bool";
    return {
      name,
      type: String(type),
      choices: Array.isArray(values) ? values : isBoolean ? [true, false] : undefined,
      description: typeof description === "string" ? description : undefined,
      accept: Array.isArray(accept) ? FILE_KINDS.filter((kind) => accept.includes(kind)) : undefined,
      fallback,
    };
  });
}

/** A form's fields, as inputs. One that isn't required may have no value, and a nested one shows its shape. */
export function declaredFields(fields: Record<string, unknown>): Declared[] {
  return declaredInputs({ inputs: fields }).map((input) => {
    const at = (key: string): unknown => valueAt(fields, [input.name, key]);
    const shape = at("properties") ?? at("items");
    const description = [input.description, shape && `of ${JSON.stringify(shape)}`].filter(Boolean).join(" · ");
    return { ...input, description, fallback: at("required") ? undefined : null };
  });
}

function bare(type: unknown): Record<string, unknown> {
  return { type };
}

export function kindOf({ type }: Declared): "text" | "integer" | "number" | "json" {
  if (type === "string" || type === "str") return "text";
  if (type === "integer" || type === "int") return "integer";
  return type === "number" || type === "float" ? "number" : "json";
}

/** A value as its form field's text. Choices are JSON, so that the empty string can be a choice. */
function typedText(input: Declared, value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" && !input.choices ? value : JSON.stringify(value);
}

/** An input as the form shows it. `isEmpty` is its "empty string" box, which only some have. */
export type Entry = { input: Declared; text: string; isEmpty: boolean | undefined };

/** What was typed or else, unless that is the default, what the last run was given. */
export function entryOf(input: Declared, typed: Values, given: unknown): Entry {
  const last = JSON.stringify(given) === JSON.stringify(input.fallback) ? undefined : given;
  const text = typed[fieldName(input.name)] ?? typedText(input, last);
  const mayBeEmpty = kindOf(input) === "text" && !input.choices && input.fallback !== "" && text === "";
  const ticked = typed[emptyName(input.name)] ?? String(last === "");
  return { input, text, isEmpty: mayBeEmpty ? ticked === "true" : undefined };
}

/** An empty field is omitted, and so takes its default, unless its "empty string" box is ticked. */
export function inputOf(entries: Entry[]): Record<string, unknown> {
  const filled = entries.filter(({ text, isEmpty }) => text || isEmpty);
  return Object.fromEntries(filled.map(({ input, text }) => [input.name, read(input, text)]));
}

export function fieldName(input: string): string {
  return `input.${input}`;
}

export function emptyName(input: string): string {
  return `empty.${input}`;
}

/** A file field's text until its upload ends. After that it is the file's description, with its `id` or its `run`. */
export const UPLOADING = "uploading";

export function chosenFile(text: string): FileInfo | undefined {
  try {
    const file: unknown = JSON.parse(text);
    return isFile(file) ? file : undefined;
  } catch {
    return undefined;
  }
}

/** A run's input, in which each file names that run, so that the next run can take it from there. */
export function inputToRepeat(
  run: string,
  spec: { protocol: unknown; input: Record<string, unknown> },
): Record<string, unknown> {
  const files = declaredInputs(spec.protocol).flatMap(({ name, type }) => {
    const value = spec.input[name];
    return type === "file" && isFile(value) ? [[name, { ...value, run }]] : [];
  });
  return { ...spec.input, ...Object.fromEntries(files) };
}

function read(input: Declared, text: string): unknown {
  if (input.type === "file") {
    const file = chosenFile(text);
    if (!file) throw new Error(`${input.name}: has not been uploaded; wait for that, or choose the file again`);
    return valueAt(file, ["id"]) ?? file;
  }
  const kind = input.choices ? "json" : kindOf(input);
  if (kind === "text") return text;
  if (kind === "json") return exactJson(input.name, text);
  if (!roundTrips(text, "whole")) throw inexact(input.name);
  return Number(text);
}

function inexact(name: string): Error {
  return new Error(`${name}: a number ${INEXACT}; make it a string`);
}

/** Throws at what is not JSON, and at an integer that parsing would round. */
export function exactJson(name: string, text: string): unknown {
  let rounded: string[][];
  try {
    rounded = [...inexactNumbers(text, "whole")];
  } catch {
    throw new Error(`${name}: must be JSON, such as ["a", "b"] for a list or {"a": 1} for an object`);
  }
  if (rounded.length > 0) throw inexact(name);
  return JSON.parse(text);
}
