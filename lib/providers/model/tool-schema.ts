import { geminiSchema } from "./tool-schema/gemini.ts";
import { distinct, repairSchema, type Schema } from "./tool-schema/repair.ts";
import { mergeProperties, variantsOf, withNote } from "./tool-schema/variants.ts";

export type SchemaDialect = "openai" | "anthropic" | "gemini";

const ANTHROPIC_PROPERTY_NAME = /^[\w.-]{1,64}$/;

/**
 * A tool's input schema in a form that the provider accepts; one that it refuses would fail the whole request.
 * The result is only ever looser, so the tool itself still checks its arguments. There are two exceptions: a property
 * that only some branches of a top-level union declare must be as they declare it, and Gemini can't be offered a list
 * of lists where the schema names no type.
 */
export function toolSchemaFor(dialect: SchemaDialect, schema: Record<string, unknown>): Record<string, unknown> {
  const root = asOneObject(repairSchema(schema));
  if (dialect === "gemini") return geminiSchema(root);
  return dialect === "anthropic" ? withLegalNames(root) : root;
}

/** No provider takes `anyOf`, `allOf`, `$ref` or `enum` at the top, or any type but an object. */
function asOneObject(root: Schema): Schema {
  const variants = variantsOf(root, root.$defs).filter(({ type = "object" }) => [type].flat().includes("object"));
  const { enum: _enum, const: _const, ...only } = variants[0] ?? {};
  const merged = variants.length > 1 ? unionOf(variants, root.description) : only;
  return { ...merged, type: "object", properties: merged.properties ?? {}, ...(root.$defs && { $defs: root.$defs }) };
}

function unionOf(variants: Schema[], description: string | undefined): Schema {
  const required = variants[0]?.required?.filter((name) => variants.every((other) => other.required?.includes(name)));
  const union = { description, properties: mergeProperties(variants, "anyOf"), ...(required?.length && { required }) };
  return withNote(union, `Give the arguments in one of these forms: ${distinct(variants.map(formOf)).join(" or ")}`);
}

/** Such as `{kind: "page", id, title?}`. */
function formOf({ properties = {}, required = [] }: Schema): string {
  const fields = distinct([...Object.keys(properties), ...required]).map((name) => {
    const { const: constant, enum: values } = properties[name] ?? {};
    const fixed = constant ?? (values?.length === 1 ? values[0] : undefined);
    return `${name}${required.includes(name) ? "" : "?"}${fixed === undefined ? "" : `: ${JSON.stringify(fixed)}`}`;
  });
  return `{${fields.join(", ")}}`;
}

/** Anthropic refuses a top-level property named like `$filter` or `ids[]`, so those are described in words. */
function withLegalNames(root: Schema): Schema {
  const all = Object.entries(root.properties ?? {});
  const illegal = all.filter(([name]) => !ANTHROPIC_PROPERTY_NAME.test(name));
  if (illegal.length === 0) return root;
  const { additionalProperties: _, ...open } = root;
  const properties = Object.fromEntries(all.filter(([name]) => ANTHROPIC_PROPERTY_NAME.test(name)));
  return withNote({ ...open, properties }, `Further properties: ${JSON.stringify(Object.fromEntries(illegal))}`);
}
