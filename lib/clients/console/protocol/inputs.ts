import { isObject, valueAt } from "../../../base/json.ts";

export type Declared = {
  name: string;
  /** As written, so perhaps an alias such as `int`. */
  type: string;
  choices?: unknown[];
  description?: string;
  /** Undefined where the input is required. */
  fallback: unknown;
};

export function declaredInputs(protocol: unknown): Declared[] {
  const inputs = valueAt(protocol, ["inputs"]);
  return Object.entries(isObject(inputs) ? inputs : {}).map(([name, input]) => {
    const { type, enum: values, description, default: fallback } = isObject(input) ? input : bare(input);
    const isBoolean = type === "boolean" || type === "bool";
    return {
      name,
      type: String(type),
      choices: Array.isArray(values) ? values : isBoolean ? [true, false] : undefined,
      description: typeof description === "string" ? description : undefined,
      fallback,
    };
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
export function typedText(input: Declared, value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" && !input.choices ? value : JSON.stringify(value);
}

/** An empty field is omitted, and so takes its default, unless its "empty string" box is ticked. */
export function inputOf(inputs: Declared[], form: FormData): Record<string, unknown> {
  const filled = inputs.filter(({ name }) => form.get(fieldName(name)) || form.has(emptyName(name)));
  return Object.fromEntries(filled.map((input) => [input.name, read(input, String(form.get(fieldName(input.name))))]));
}

/** A control named `reset` or `elements` would hide its form's own member. */
export function fieldName(input: string): string {
  return `input.${input}`;
}

export function emptyName(input: string): string {
  return `empty.${input}`;
}

function read(input: Declared, text: string): unknown {
  const kind = input.choices ? "json" : kindOf(input);
  if (kind === "text") return text;
  if (kind !== "json") return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${input.name}: must be JSON, such as ["a", "b"] for a list or {"a": 1} for an object`);
  }
}
