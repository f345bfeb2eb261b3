import { z } from "zod";

type Schema = Record<string, unknown>;

const schema = z.record(z.string(), z.unknown());

const partsSchema = z.object({
  type: z.union([z.string().transform((type) => [type]), z.array(z.string())]),
  enum: z.array(z.unknown()).optional(),
  properties: z.record(z.string(), schema).optional(),
  required: z.array(z.string()).default([]),
  items: schema.optional(),
});

/**
 * A response schema in the form that providers enforce: every property is required, an optional one may be null
 * instead, and no other is allowed. Undefined if it has a free-form object or list, which that form can't express.
 */
export function strictSchema(original: Schema): Schema | undefined {
  const parts = partsSchema.safeParse(original).data;
  if (parts === undefined) return undefined;
  if (parts.type.includes("array")) {
    const items = parts.items && strictSchema(parts.items);
    return items && { ...original, items };
  }
  if (!parts.type.includes("object")) return original;

  const properties = Object.entries(parts.properties ?? {}).map(([name, property]) => {
    const strict = strictSchema(property);
    return [name, strict && !parts.required.includes(name) ? nullable(strict) : strict] as const;
  });
  if (properties.length === 0 || properties.some(([, property]) => property === undefined)) return undefined;
  const required = properties.map(([name]) => name);
  return { ...original, properties: Object.fromEntries(properties), required, additionalProperties: false };
}

function nullable(original: Schema): Schema {
  const { type, enum: values } = partsSchema.parse(original);
  return {
    ...original,
    type: [...new Set([...type, "null"])],
    ...(values && { enum: [...new Set([...values, null])] }),
  };
}
