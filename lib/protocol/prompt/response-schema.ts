import type { Fields, Shape } from "../fields.ts";

export type JsonSchema = Record<string, unknown>;

/**
 * The JSON Schema of a reply that holds these fields. Every key is listed as required, and an optional field may be
 * null instead: servers that compile a schema to a grammar then keep the declared order, and `{}` is not a valid reply.
 */
export function responseSchemaOf(fields: Fields): JsonSchema {
  const properties = Object.entries(fields).map(([name, field]) => {
    const schema = schemaOf(field);
    return [name, field.required ? schema : { anyOf: [schema, { type: "null" }] }];
  });
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required: Object.keys(fields),
    additionalProperties: false,
  };
}

function schemaOf({ type, enum: values, description, properties, items }: Shape): JsonSchema {
  return {
    ...(properties ? responseSchemaOf(properties) : { type }),
    ...(items && { items: schemaOf(items) }),
    ...(values && { enum: values }),
    ...(description && { description }),
  };
}
