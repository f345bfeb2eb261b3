import { expect, test } from "vitest";
import { z } from "zod";
import { parseWith } from "../../lib/base/problem.ts";

const connection = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("openai"),
    apiKey: z.string().regex(/^sk-/),
    headers: z.record(z.string(), z.string()).optional(),
  }),
  z.strictObject({ type: z.literal("bedrock"), region: z.string() }),
]);

function faults(schema: z.ZodType, value: unknown): string[] {
  const parsed = parseWith(schema, value);
  return parsed.ok ? [] : parsed.problems.map(({ path, message }) => `${path}: ${message}`);
}

test("each unknown key is reported at its own path, with the nearest key of the chosen variant or all of them", () => {
  expect(faults(connection, { type: "bedrock", regoin: "x", apiKey: "y" })).toEqual([
    "region: is required",
    'regoin: unknown key "regoin"; did you mean "region"?',
    'apiKey: unknown key "apiKey"; the known keys are type, region',
  ]);
});

test("a wrong or missing discriminator lists the choices", () => {
  expect(faults(connection, { type: "opnai" })).toEqual([
    'type: must be one of openai, bedrock; did you mean "openai"?',
  ]);
  expect(faults(connection, {})).toEqual(["type: is required, and must be one of openai, bedrock"]);
});

test("a plain union reports the form that was meant", () => {
  const schema = z.union([z.string(), z.strictObject({ size: z.int().max(3) })]);
  expect(faults(schema, { size: 4 })).toEqual(["size: must be at most 3"]);
  expect(faults(schema, 4)).toEqual([": must be a string or an object"]);
});

test("no message repeats a value", () => {
  const messages = [
    ...faults(connection, { type: "openai", apiKey: "SECRET", headers: { a: ["SECRET"] }, apikey: "SECRET" }),
    ...faults(connection, { type: "SECRET" }),
    ...faults(connection, "SECRET"),
  ];
  expect(messages).toHaveLength(5);
  expect(messages.join()).not.toContain("SECRET");
});

test("what zod or JSON would silently change is refused", () => {
  const value = JSON.parse('{"a": {"__proto__": 1}, "b": 1e999}');
  expect(faults(z.record(z.string(), z.unknown()), value)).toEqual([
    'a.__proto__: "__proto__" cannot be used as a key',
    "b: must be a finite number",
  ]);
});

test("the report stays small however many or long the faults are", () => {
  const keys = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`${index}${"k".repeat(2000)}`, 1]));
  const report = faults(z.strictObject({}), keys);
  expect(report).toHaveLength(101);
  expect(report.join().length).toBeLessThan(25_000);
  const lists = z.strictObject({ lists: z.array(z.array(z.string())) });
  expect(faults(lists, { lists: [Array(200_000).fill(1)] })).not.toEqual([]);
});
