import { unescape as unescapeUrl } from "node:querystring";
import { z } from "zod";

const JSON_TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"] as const;
export type JsonType = (typeof JSON_TYPES)[number];

const objectSchema = z.record(z.string(), z.unknown());
const count = z.int().nonnegative();

function ifValid<T>(schema: z.ZodType<T>): z.ZodCatch<z.ZodOptional<z.ZodType<T>>> {
  return schema.optional().catch(undefined);
}

/** The keywords that hold no schema. One that draft 2020-12 would refuse, such as `required: true`, is left out. */
const plainKeywordsSchema = z.object({
  type: ifValid(z.union([z.enum(JSON_TYPES), z.array(z.enum(JSON_TYPES)).min(1).transform(distinct)])),
  title: ifValid(z.string()),
  description: ifValid(z.string()),
  default: z.unknown().optional(),
  examples: ifValid(z.array(z.unknown())),
  deprecated: ifValid(z.boolean()),
  enum: ifValid(z.array(z.unknown()).min(1)),
  const: z.unknown().optional(),
  format: ifValid(z.string()),
  pattern: ifValid(z.string().refine(isPortablePattern)),
  minLength: ifValid(count),
  maxLength: ifValid(count),
  minimum: ifValid(z.number()),
  maximum: ifValid(z.number()),
  exclusiveMinimum: ifValid(z.number()),
  exclusiveMaximum: ifValid(z.number()),
  multipleOf: ifValid(z.number().positive()),
  minItems: ifValid(count),
  maxItems: ifValid(count),
  uniqueItems: ifValid(z.boolean()),
  minProperties: ifValid(count),
  maxProperties: ifValid(count),
  required: ifValid(z.array(z.string()).transform(distinct)),
});

export type Schema = z.infer<typeof plainKeywordsSchema> & {
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  prefixItems?: Schema[];
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
};

export const DEFS = "#/$defs/";
const MAX_DEPTH = 32;

/**
 * Rewrites a schema of any draft as valid draft 2020-12 that allows at least as much. Every array has `items`, and
 * every `$ref` names an entry of the root's `$defs`. `oneOf` becomes `anyOf`, and `not` and `if` are left out, because
 * under those a looser part would make the whole stricter.
 */
export function repairSchema(root: Record<string, unknown>): Schema {
  const names = new Map<string, string>();
  const taken = new Set<string>();

  function referenceTo(pointer: unknown): string | undefined {
    if (typeof pointer !== "string" || resolve(root, pointer) === undefined) return undefined;
    if (!names.has(pointer)) {
      let name = pointer.slice(pointer.lastIndexOf("/") + 1).replace(/[^\w.-]/g, "_");
      while (taken.has(name)) name += `_${taken.size}`;
      taken.add(name);
      names.set(pointer, name);
    }
    return DEFS + names.get(pointer);
  }

  function repair(value: unknown, depth: number): Schema {
    const given = depth > MAX_DEPTH ? {} : (objectSchema.safeParse(value).data ?? {});
    const part = (inner: unknown): Schema => repair(inner, depth + 1);
    const parts = (list: unknown): Schema[] | undefined =>
      Array.isArray(list) && list.length > 0 ? list.map(part) : undefined;

    const schema: Schema = plainKeywordsSchema.parse(given);
    if (given.nullable === true && schema.type) schema.type = distinct([schema.type, "null" as const].flat());
    schema.$ref = referenceTo(given.$ref);
    schema.anyOf = parts(given.anyOf) ?? parts(given.oneOf);
    schema.allOf = parts(given.allOf);

    const types = [schema.type].flat();
    const properties = objectSchema.safeParse(given.properties).data;
    if (properties || types.includes("object")) schema.properties = mapValues(properties ?? {}, part);
    const others = given.patternProperties ? undefined : (given.additionalProperties ?? undefined);
    schema.additionalProperties = others === undefined || typeof others === "boolean" ? others : part(others);

    const isOldTuple = Array.isArray(given.items);
    schema.prefixItems = parts(isOldTuple ? given.items : given.prefixItems);
    if (given.items || schema.prefixItems || types.includes("array")) {
      schema.items = part(isOldTuple ? given.additionalItems : given.items);
    }
    // In the order given, so that a schema that needs no repair reads as its author wrote it.
    const order = new Set([...Object.keys(given), ...Object.keys(schema)]);
    const kept = new Map(Object.entries(schema).filter(([, keyword]) => keyword !== undefined));
    return Object.fromEntries([...order].filter((key) => kept.has(key)).map((key) => [key, kept.get(key)]));
  }

  const schema = repair(root, 0);
  const definitions: [string, Schema][] = [];
  // Repairing a definition can add names, which this loop then reaches too.
  for (const [pointer, name] of names) definitions.push([name, repair(resolve(root, pointer), 0)]);
  return definitions.length > 0 ? { ...schema, $defs: Object.fromEntries(definitions) } : schema;
}

/** What a JSON Pointer within the document names. Another document is never fetched. */
function resolve(root: unknown, pointer: string): unknown {
  if (pointer !== "#" && !pointer.startsWith("#/")) return undefined;
  const keys = unescapeUrl(pointer).split("/").slice(1);
  return keys.reduce((value: unknown, escaped) => {
    const key = escaped.replaceAll("~1", "/").replaceAll("~0", "~");
    return typeof value === "object" && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  }, root);
}

/** OpenAI compiles a pattern with Python's `re`, which has no `\p{…}`, `\u{…}` or `(?<name>…)`. */
function isPortablePattern(pattern: string): boolean {
  try {
    return !/\\[pPu]\{|\(\?<[^=!]/.test(new RegExp(pattern).source);
  } catch {
    return false;
  }
}

export function distinct<T>(values: T[]): T[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

export function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
