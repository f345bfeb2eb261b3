import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toolSchemaFor } from "../../../lib/providers/model/tool-schema.ts";

const DIALECTS = ["openai", "anthropic", "gemini"] as const;
const SEEDED = { seed: 341, numRuns: 120 };
const ajv = new Ajv2020({ strict: false, validateFormats: false, code: { optimize: false } });
const STRING = { type: "string" };
const withProperty = (a: unknown, rest = {}) => ({ type: "object", properties: { a }, ...rest });

/** A schema, and a value that was made to fit it. */
type Case = { schema: Record<string, unknown>; value: unknown };

function objectOf(fields: Record<string, Case>): Case {
  const each = (pick: keyof Case) => Object.fromEntries(Object.entries(fields).map(([k, v]) => [k, v[pick]]));
  const required = Object.keys(fields).slice(0, 1);
  const schema = { type: "object", properties: each("schema"), required, additionalProperties: false };
  return { schema, value: each("value") };
}

const DEFINITIONS = { tree: { type: "object", properties: { next: { $ref: "#/definitions/tree" }, n: STRING } } };
const leaves = fc.constantFrom<Case>(
  { schema: { type: "string", format: "uri", pattern: "^\\p{L}+$" }, value: "é" },
  { schema: { type: ["integer", "string", "null"], minimum: 1 }, value: null },
  { schema: { type: "integer", enum: [1, 2] }, value: 2 },
  { schema: { enum: ["a", 1, null] }, value: null },
  { schema: { enum: ["", "a"] }, value: "" },
  { schema: { const: true }, value: true },
  { schema: { type: "array" }, value: [1, "a", {}] },
  { schema: { type: "object", required: ["x"] }, value: { x: 1 } },
  { schema: { type: "object", patternProperties: { "^x": STRING }, additionalProperties: false }, value: { x1: "" } },
  { schema: { not: STRING }, value: 3 },
  { schema: { $ref: "#/definitions/tree" }, value: { next: { next: { n: "a" } } } },
);
const { object } = fc.letrec<{ any: Case; object: Case }>((tie) => ({
  object: fc.dictionary(fc.constantFrom("a", "b", "$c"), tie("any"), { maxKeys: 3 }).map(objectOf),
  any: fc.oneof(
    { maxDepth: 3 },
    leaves,
    tie("object"),
    tie("any").map(({ schema, value }) => ({ schema: { type: "array", items: schema }, value: [value] })),
    tie("any").map(({ schema, value }) => ({ schema: { type: "array", prefixItems: [schema] }, value: [value, 1] })),
    combined(tie("any")),
  ),
}));

function combined(cases: fc.Arbitrary<Case>): fc.Arbitrary<Case> {
  return fc.tuple(fc.constantFrom("oneOf", "anyOf", "allOf"), cases, cases).map(([keyword, other, chosen]) => ({
    schema: { [keyword]: [keyword === "allOf" ? { description: "d" } : other.schema, chosen.schema] },
    value: chosen.value,
  }));
}

const tools = fc
  .oneof(object, combined(object))
  .map(({ schema, value }) => ({ schema: { ...schema, definitions: DEFINITIONS }, value }));

const KEYWORDS = "type properties items prefixItems required enum const oneOf allOf $ref pattern minimum a".split(" ");
const { junk } = fc.letrec<{ junk: Record<string, unknown> }>((tie) => ({
  junk: fc.dictionary(
    fc.constantFrom(...KEYWORDS),
    fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, -1, "(", "#", "#/items", "#/%", "array", "object", "string[]", [], ["a", "a"]),
      tie("junk"),
      fc.array(tie("junk"), { maxLength: 2 }),
    ),
    { maxKeys: 4 },
  ),
}));

function partsOf(schema): Record<string, unknown>[] {
  const { properties = {}, $defs = {}, items = [], prefixItems = [], anyOf = [], allOf = [] } = schema;
  const inner = [Object.values(properties), Object.values($defs), items, prefixItems, anyOf, allOf].flat();
  return [schema, ...inner.flatMap(partsOf)];
}

/** The schema as Google's library sends it. */
async function sentToGemini(inputSchema: Record<string, unknown>) {
  let body = "";
  const fetch = async (_url: unknown, init?: RequestInit) => {
    body = String(init?.body);
    return Response.json({ candidates: [{ content: { parts: [{ text: "ok" }] } }] });
  };
  await createGoogleGenerativeAI({ apiKey: "none", fetch })("gemini-2.5-flash").doGenerate({
    prompt: [{ role: "user", content: [{ type: "text", text: "Go" }] }],
    tools: [{ type: "function", name: "tool", inputSchema }],
  });
  return JSON.parse(body).tools[0].functionDeclarations[0].parameters ?? { type: "object" };
}

describe.each(DIALECTS)("for %s", (dialect) => {
  test("arguments that were valid stay valid", () => {
    fc.assert(
      fc.property(tools, ({ schema, value }) => {
        fc.pre(ajv.validate(schema, value));
        expect(ajv.validate(toolSchemaFor(dialect, schema), value)).toBe(true);
      }),
      SEEDED,
    );
  });

  test("anything becomes a valid schema of one object, whose arrays all have items", () => {
    fc.assert(
      fc.property(
        fc.oneof(
          junk,
          tools.map((tool) => tool.schema),
        ),
        (given) => {
          const schema = toolSchemaFor(dialect, given);
          expect(ajv.validateSchema(schema)).toBe(true);
          expect(schema).toMatchObject({ type: "object", properties: {} });
          expect(["oneOf", "anyOf", "allOf", "enum", "not", "$ref"].filter((key) => key in schema)).toEqual([]);
          expect(partsOf(schema).filter((part) => [part.type].flat().includes("array") && !part.items)).toEqual([]);
        },
      ),
      { ...SEEDED, numRuns: 400 },
    );
  });

  test("a top-level union keeps every branch's properties, and says which go together", () => {
    const branch = (kind: string, name: string) => ({
      properties: { kind: { const: kind }, [name]: STRING },
      required: ["kind", name],
    });
    const schema = toolSchemaFor(dialect, {
      oneOf: [branch("page", "id"), { $ref: "#/$defs/search" }],
      $defs: { search: branch("search", "query") },
    });
    expect(schema).toMatchObject({ properties: { id: STRING, query: STRING }, required: ["kind"] });
    expect(schema.description).toContain('{kind: "page", id} or {kind: "search", query}');
    expect(ajv.validate(schema, { kind: "other" })).toBe(false);
  });

  test("references that double at each of 40 levels give a small schema", () => {
    const level = (n: number) => ({ $ref: `#/$defs/d${n}` });
    const twice = (n: number) => ({
      type: "object",
      properties: { a: level(n), b: level(n) },
      allOf: [level(n), level(n)],
    });
    const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`d${n}`, twice(n + 1)]));
    expect(JSON.stringify(toolSchemaFor(dialect, { ...level(0), $defs })).length).toBeLessThan(100_000);
  });
});

test("Gemini is sent one type for each schema, and only that type's keywords", async () => {
  const allowed = { object: ["properties", "required"], array: ["items"], string: ["enum", "format"] };
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(
        junk,
        tools.map((tool) => tool.schema),
      ),
      async (given) => {
        for (const part of partsOf(await sentToGemini(toolSchemaFor("gemini", given)))) {
          const keys = part.anyOf ? ["anyOf"] : ["type", "description", "nullable", ...(allowed[`${part.type}`] ?? [])];
          expect(keys).toEqual(expect.arrayContaining(Object.keys(part)));
          expect(part.anyOf ?? part.type).toBeDefined();
          expect(Object.keys(part.properties ?? {})).toEqual(expect.arrayContaining([part.required ?? []].flat()));
        }
      },
    ),
    SEEDED,
  );
});

test("a schema that needs no repair is sent as it was written", () => {
  const schema = withProperty({ description: "d", type: "string", maxLength: 3 }, { additionalProperties: false });
  expect(JSON.stringify(toolSchemaFor("openai", schema))).toBe(JSON.stringify(schema));
});

test.each([
  ["a draft-07 tuple", { type: "array", items: [STRING] }, { type: "array", prefixItems: [STRING], items: {} }],
  ["a draft-04 bound", { minimum: 0, exclusiveMinimum: true }, { minimum: 0 }],
  ["a draft-03 required", { ...STRING, required: true }, STRING],
  ["OpenAPI's nullable", { ...STRING, nullable: true }, { type: ["string", "null"] }],
  ["a pattern that Python can't compile", { ...STRING, pattern: "\\p{L}" }, STRING],
  ["a reference to nowhere", { $ref: "#/$defs/gone", description: "d" }, { description: "d" }],
])("%s is repaired", (_name, given, repaired) => {
  expect(toolSchemaFor("anthropic", withProperty(given))).toEqual(withProperty(repaired));
});

test("a property whose name Anthropic refuses is described in words", () => {
  const schema = toolSchemaFor("anthropic", { properties: { a: STRING, $filter: STRING } });
  expect(schema).toEqual(withProperty(STRING, { description: 'Further properties: {"$filter":{"type":"string"}}' }));
});
