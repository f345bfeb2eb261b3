import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { lineOf, parseWith } from "../../lib/base/problem.ts";
import { fieldValues } from "../../lib/protocol/field-values.ts";
import { outputSchema } from "../../lib/protocol/fields.ts";
import { readFields } from "../../lib/protocol/prompt/output-fields.ts";
import { responseSchemaOf } from "../../lib/protocol/prompt/response-schema.ts";
import { outputFormat } from "../../lib/protocol/prompt/wording.ts";

const ORDER = outputSchema.parse({
  lines: {
    type: "list",
    required: true,
    items: { type: "object", properties: { sku: { type: "str", required: true }, count: "int" } },
  },
  tags: { type: "array", items: { type: "string", enum: ["new", "old"] }, description: "Any that apply" },
});

function nested(levels: number): object {
  return levels === 1 ? { type: "string" } : { type: "array", items: nested(levels - 1) };
}

function wide(count: number, field: unknown): object {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, field]));
}

test.each<[object, string[]]>([
  [{ a: nested(5) }, []],
  [{ a: nested(6) }, ["a.items.items.items.items.items: is nested more than 5 levels deep"]],
  [wide(100, nested(5)), []],
  [
    wide(6, { type: "object", properties: wide(90, "int") }),
    ["declares 546 fields and items in all, and may declare 500"],
  ],
  [{ a: { type: "string", items: "int" } }, ["a.items: needs the type array, not string"]],
  [{ a: { type: "list", properties: { b: "int" } } }, ["a.properties: needs the type object, not array"]],
  [{ a: { type: "dict", properties: {} } }, ["a.properties: must not be empty; omit it to allow any keys"]],
  [
    { a: { type: "list", items: { type: "int", enum: ["x"] } } },
    ["a.items.enum.0: must be a whole number, not a string"],
  ],
  [
    { a: { type: "dict", properties: { b: "strng" } } },
    [expect.stringMatching(/^a.properties.b: .*did you mean "string"/)],
  ],
  [
    { a: { type: "list", items: { type: "int", required: true } } },
    [expect.stringMatching(/^a.items.required: unknown key/)],
  ],
])("a nested declaration's faults are named at their paths (%#)", (output, faults) => {
  const parsed = parseWith(outputSchema, output);
  expect(parsed.ok ? [] : parsed.problems.map(lineOf)).toEqual(faults);
});

test("a flat declaration is stored as before, and a nested one parses to itself", () => {
  expect(JSON.stringify(outputSchema.parse({ a: { description: "d", enum: [1], type: "int" } }))).toBe(
    '{"a":{"type":"integer","enum":[1],"required":false,"description":"d"}}',
  );
  expect(JSON.stringify(outputSchema.parse(ORDER))).toBe(JSON.stringify(ORDER));
});

test.each<[object, string]>([
  [{ lines: [{ sku: "a" }, { count: 1 }] }, 'field "lines.1.sku" is required'],
  [{ lines: [{ sku: "a", count: 1.5 }] }, 'field "lines.0.count" must be a whole number'],
  [{ lines: [null] }, 'field "lines.0" must be an object'],
  [{ lines: [], tags: ["used"] }, 'field "tags.0" must be one of new, old'],
  [{ lines: [{ sku: "a", cuont: 1 }] }, 'field "lines.0.cuont" is not declared'],
])("a script's value %j is refused at its path", (value, message) => {
  expect(fieldValues(ORDER, value)).toEqual({ ok: false, message: expect.stringContaining(message) });
});

test("a reply's nested fields lose undeclared keys and gain nulls, and a wrong one doesn't fit", () => {
  const read = readFields(ORDER, '{"lines": [{"note": "x", "sku": "a"}]}');
  expect(JSON.stringify(read?.fields)).toBe('{"lines":[{"sku":"a","count":null}],"tags":null}');
  expect(readFields(ORDER, '{"lines": [{"sku": 1}]}')).toBeUndefined();
});

test("the prompt describes each level", () => {
  expect(outputFormat(ORDER, true)).toBe(
    [
      "Reply with one JSON object and nothing else. It holds these fields:",
      "- lines (array, required)",
      "  - each item (object)",
      "    - sku (string, required)",
      "    - count (integer)",
      "- tags (array): Any that apply",
      '  - each item (string, one of "new", "old")',
      "A field that is not required may be null.",
    ].join("\n"),
  );
});

test("the response schema allows exactly the values that are read back unchanged", () => {
  const schema = z.fromJSONSchema(responseSchemaOf(ORDER));
  const scalar = fc.constantFrom<unknown>("new", "x", 1, 1.5, null);
  const line = fc.record({ sku: scalar, count: scalar });
  const value = fc.record({
    lines: fc.option(fc.array(line, { maxLength: 1 })),
    tags: fc.option(fc.array(scalar, { maxLength: 1 })),
  });
  const seen = new Set<boolean>();
  const agrees = fc.property(value, (given) => {
    const isAllowed = schema.safeParse(given).success;
    seen.add(isAllowed);
    expect(readFields(ORDER, JSON.stringify(given))?.fields).toEqual(isAllowed ? given : undefined);
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
  expect(seen.size).toBe(2);
});
