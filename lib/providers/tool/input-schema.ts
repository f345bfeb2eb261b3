import { z } from "zod";

export type InputSchema = Record<string, unknown>;

/** Checks what providers require but zod's `fromJSONSchema` doesn't. */
const outlineSchema = z.object({
  type: z.literal("object", 'must be "object"').optional(),
  properties: z.record(z.string(), z.union([z.looseObject({}), z.boolean()], "must be a schema")).optional(),
  required: z.array(z.string()).optional(),
});

/** Providers take only an object's schema, and some of them only one that has `properties`. */
export function objectSchema(schema: InputSchema = {}): InputSchema & { type: "object" } {
  return { ...schema, type: "object", properties: schema.properties ?? {} };
}

export function inputSchemaProblem(schema: InputSchema): string | undefined {
  const [issue] = outlineSchema.safeParse(schema).error?.issues ?? [];
  if (issue) return `${issue.path.join(".")}: ${issue.message}`;
  try {
    argumentsSchema(schema);
    return undefined;
  } catch (error) {
    return `is not a JSON Schema that Consort can check: ${error instanceof Error ? error.message : String(error)}`;
  }
}

export function argumentsSchema(schema: InputSchema | undefined): z.ZodType {
  // A private registry keeps the author's ids out of the global one, from which the OpenAPI document is built.
  return z.fromJSONSchema(objectSchema(schema), { registry: z.registry() });
}
