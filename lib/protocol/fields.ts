import { z } from "zod";
import { isObject, isTooDeep, own, TOO_DEEP } from "./json.ts";
import { advice, kindOf, list, quote } from "./phrases.ts";

export const MAX_FIELDS = 100;
const MAX_ENUM_VALUES = 500;

const canonicalType = z.enum(["string", "integer", "number", "boolean", "array", "object"]);
type FieldType = z.infer<typeof canonicalType>;

const TYPES: Record<FieldType, { noun: string; accepts(value: unknown): boolean }> = {
  string: { noun: "a string", accepts: (value: unknown): boolean => typeof value === "string" },
  integer: { noun: "a whole number", accepts: Number.isInteger },
  number: { noun: "a number", accepts: Number.isFinite },
  boolean: { noun: "true or false", accepts: (value: unknown): boolean => typeof value === "boolean" },
  array: { noun: "a list", accepts: Array.isArray },
  object: { noun: "an object", accepts: isObject },
};

const ALIASES = new Map<string, FieldType>([
  ["str", "string"],
  ["int", "integer"],
  ["float", "number"],
  ["bool", "boolean"],
  ["list", "array"],
  ["dict", "object"],
]);

const typeSchema = z
  .enum([...canonicalType.options, ...ALIASES.keys()])
  .transform((name) => ALIASES.get(name) ?? name)
  .pipe(canonicalType)
  .describe("The value's type; str, int, float, bool, list and dict are aliases");

const typedKeys = {
  type: typeSchema,
  enum: z
    .array(z.union([z.string(), z.number(), z.boolean()]))
    .min(1)
    .max(MAX_ENUM_VALUES)
    .optional()
    .describe("The only values allowed"),
};

export type Typed = { type: FieldType; enum?: (string | number | boolean)[] | undefined };

/** Why a value does not fit a declaration; undefined when it does. */
export function misfit(declared: Typed, value: unknown): string | undefined {
  const { noun, accepts } = TYPES[declared.type];
  if (!accepts(value)) return `must be ${noun}, not ${kindOf(value)}`;
  if (declared.enum && !declared.enum.some((allowed) => allowed === value)) {
    return `must be one of ${list(declared.enum.map(String))}`;
  }
  return undefined;
}

export type FieldValues = { ok: true; value: Record<string, unknown> } | { ok: false; message: string };

/** What a script returned as exactly the declared fields, in their order; or the first thing that is wrong with it. */
export function fieldValues(declared: Fields, value: unknown): FieldValues {
  if (!isObject(value)) return { ok: false, message: `the result must be an object of fields, not ${kindOf(value)}` };
  const names = Object.keys(declared);
  const stray = Object.keys(value).find((key) => !Object.hasOwn(declared, key));
  if (stray !== undefined) {
    return { ok: false, message: `field ${quote(stray)} is not declared in output; ${advice(stray, names, "fields")}` };
  }
  for (const [name, field] of Object.entries(declared)) {
    const fault = fieldFault(field, own(value, name) ?? null);
    if (fault) return { ok: false, message: `field ${quote(name)} ${fault}` };
  }
  return { ok: true, value: Object.fromEntries(names.map((name) => [name, own(value, name) ?? null])) };
}

/** Why a value, which is null if absent, cannot be this field's; undefined when it can. */
export function fieldFault(field: Field, value: unknown): string | undefined {
  if (value === null) return field.required ? "is required" : undefined;
  if (typeof value === "number" && !Number.isFinite(value)) return `cannot be ${value}`;
  return misfit(field, value) ?? (isTooDeep(value) ? TOO_DEEP : undefined);
}

function checkEnum({ type, enum: values = [] }: Typed, context: z.RefinementCtx): void {
  for (const [index, value] of values.entries()) {
    const message = misfit({ type }, value);
    if (message) context.addIssue({ code: "custom", path: ["enum", index], message });
  }
}

/** Lets `rows: integer` stand for `rows: { type: integer }`. */
function orBareType<T>(declaration: z.ZodType<T>): z.ZodType<T> {
  return z.union([typeSchema.transform((type): unknown => ({ type })).pipe(declaration), declaration]);
}

export const fieldSchema = orBareType(
  z
    .strictObject({
      ...typedKeys,
      required: z.boolean().default(false).describe("Whether the node fails without a value for this field"),
      description: z.string().optional().describe("Shown to the model beside the field's name"),
    })
    .superRefine(checkEnum),
);

export const inputSchema = orBareType(
  z
    .strictObject({
      ...typedKeys,
      default: z.unknown().optional().describe("Makes the input optional; null leaves it without a value"),
      description: z.string().optional().describe("What the input is for"),
    })
    .superRefine(checkEnum),
);

const fieldNameSchema = z
  .string()
  .regex(/^[A-Za-z_][\w-]{0,63}$/, "a name starts with a letter or _, and has at most 64 letters, digits, _ and -");

/** A bounded record by field name. No name looks like an index, so the entries keep their order. */
export function byFieldName<T extends z.ZodType>(entry: T): z.ZodRecord<z.ZodString, T> {
  return z
    .record(fieldNameSchema, entry)
    .refine((entries) => Object.keys(entries).length <= MAX_FIELDS, `must have at most ${MAX_FIELDS} entries`);
}

export type Field = z.infer<typeof fieldSchema>;
export type Fields = Record<string, Field>;
export type Input = z.infer<typeof inputSchema>;
