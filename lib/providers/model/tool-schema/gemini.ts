import { distinct, type JsonType, mapValues, type Schema } from "./repair.ts";
import { variantsOf, withNote } from "./variants.ts";

// Gemini takes a subset of OpenAPI's schemas: each has one type and only that type's keywords, or is a bare `anyOf`.
// Its library renames what it can, but passes on `allOf`, tuples and missing types, and throws at a mixed `enum`.

const ANY_TYPE: JsonType[] = ["string", "number", "boolean", "object", "array", "null"];

/** Well inside the library's limits of 10,000 values and about 160,000 characters, past which it throws. */
const MAX_SCHEMAS = 800;
const MAX_CHARACTERS = 100_000;

/** References are inlined, so the depth is reduced until the schema is small enough. */
export function geminiSchema(root: Schema): Schema {
  for (const depth of [16, 8, 6, 4, 3, 2]) {
    const { schema, count } = convertToDepth(root, depth);
    if (count <= MAX_SCHEMAS && JSON.stringify(schema).length <= MAX_CHARACTERS) return schema;
  }
  return convertToDepth(root, 1).schema;
}

function convertToDepth(root: Schema, maxDepth: number): { schema: Schema; count: number } {
  let count = 0;

  function convert(schema: Schema, depth: number, path: ReadonlySet<string>, anyType = ANY_TYPE): Schema {
    const followed = new Set(path);
    const typed = variantsOf(schema, root.$defs, followed).flatMap((variant) =>
      (typesOf(variant) ?? anyType).map((type) => ({ variant, type })),
    );
    const branches = typed.filter(({ type }) => type !== "null");
    count += branches.length;
    const [first, ...others] = distinct(branches.map(({ variant, type }) => ofType(variant, type, depth, followed)));
    if (!first) return { type: "null" };
    // The library turns this into `nullable`, which Gemini refuses beside `anyOf` but takes inside it.
    if (branches.length < typed.length) first.type = [first.type ?? [], "null" as const].flat();
    if (branches.length < typed.length && first.enum) first.enum = [...first.enum, null];
    return others.length > 0 ? { anyOf: [first, ...others] } : first;
  }

  function ofType(variant: Schema, type: JsonType, depth: number, path: ReadonlySet<string>): Schema {
    const schema: Schema = { type, ...(variant.description && { description: variant.description }) };
    const values = valuesOf(variant)?.filter((value) => typeOf(value) === (type === "integer" ? "number" : type));
    const isCutOff = depth >= maxDepth || (count > MAX_SCHEMAS && depth > 0);

    if (type === "object" && !isCutOff) {
      const properties = mapValues(variant.properties ?? {}, (property) => convert(property, depth + 1, path));
      const required = variant.required?.filter((name) => Object.hasOwn(properties, name));
      Object.assign(schema, { properties }, required?.length ? { required } : {});
    } else if (type === "array") {
      const { prefixItems = [], items = {}, maxItems = Number.POSITIVE_INFINITY } = variant;
      const anyOf = prefixItems.length >= Math.max(maxItems, 1) ? prefixItems : [...prefixItems, items];
      // Gemini requires `items` on every array, so to end the recursion an untyped item can't itself be an array.
      const innermost = ANY_TYPE.filter((other) => other !== "array");
      schema.items = convert(isCutOff ? {} : { anyOf }, depth + 1, path, innermost);
    } else if (type === "string") {
      if (variant.format === "date-time") schema.format = variant.format;
      if (values?.length && !values.includes("")) return { ...schema, enum: values };
    }
    return values?.length ? withNote(schema, `One of: ${JSON.stringify(values)}`) : schema;
  }

  return { schema: convert(root, 0, new Set()), count };
}

function valuesOf(schema: Schema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : schema.enum;
}

/** Undefined if the schema allows any type. */
function typesOf(schema: Schema): JsonType[] | undefined {
  if (schema.type) return [schema.type].flat();
  const values = valuesOf(schema);
  return values && distinct(values.map(typeOf));
}

function typeOf(value: unknown): JsonType {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : (ANY_TYPE.find((type) => type === typeof value) ?? "object");
}
