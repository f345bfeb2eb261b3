import { z } from "zod";

export type InputSchema = Record<string, unknown>;

/** Providers take only an object's schema, and some of them only one that has `properties`. */
export function objectSchema(schema: InputSchema = {}): InputSchema & { type: "object" } {
  return { ...schema, type: "object", properties: schema.properties ?? {} };
}

/** Why arguments could not be checked against this schema, if there is a reason. */
export function inputSchemaFault(schema: InputSchema): string | undefined {
  if (schema.type !== undefined && schema.type !== "object") return 'must have the type "object"';
  try {
    argumentsSchema(schema);
    return undefined;
  } catch (error) {
    return `is not a JSON Schema that Consort can check: ${error instanceof Error ? error.message : String(error)}`;
  }
}

export function argumentsSchema(schema: InputSchema | undefined): z.ZodType {
  // A registry of its own keeps the author's ids out of the global one, from which the API's description is made.
  return z.fromJSONSchema(objectSchema(schema), { registry: z.registry() });
}
