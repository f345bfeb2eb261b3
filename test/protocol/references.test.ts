import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTemplate, referencesIn } from "../../lib/protocol/references.ts";
import { SEEDED } from "./drafts.ts";

function kinds(template: string): string[] {
  return Array.from(parseTemplate(template), (part) => part.kind);
}

test("keywords ignore case and spaces, and ids keep their case", () => {
  expect([...referencesIn("{{ NODE:Ab.c.d | Raw }}{{Previous}}{{{input.Q|fenced}}}")]).toEqual([
    { kind: "field", node: "Ab", path: ["c", "d"], filter: "raw" },
    { kind: "previous" },
    { kind: "input", path: ["Q"], filter: "fenced" },
  ]);
});

test.each(["{{name}}", "{{previously}}", "{{node_count}}", "{{inputs.a}}", '{{"a": 1}}'])("%s is just text", (text) => {
  expect(kinds(text)).toEqual(["text"]);
});

test.each([
  "{{node:}}",
  "{{node:a}",
  "{{node:a..b}}",
  "{{node.a}}",
  "{{previous.a}}",
  "{{node:a|fenced}}",
  "{{input}}",
])("%s starts like a reference, so it is an error", (text) => {
  expect(kinds(text)).toEqual(["malformed"]);
});

test("parsing loses and repeats nothing", () => {
  const unit = fc.constantFrom("{{", "}}", "{", "}", "node:", "input.", "previous", "|raw", " ", "\n", "a", ".");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (template) => {
      expect(Array.from(parseTemplate(template), (part) => part.source).join("")).toBe(template);
    }),
    SEEDED,
  );
});

test("2 MB of unfinished references is parsed", () => {
  expect(kinds("{{node:".repeat(150_000) + " ".repeat(1_000_000))).toHaveLength(150_000);
});
