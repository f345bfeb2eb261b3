import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { nestingProblem, readDocument } from "../../lib/protocol/document.ts";
import { SEEDED } from "./drafts.ts";

function refusal(message: string): object {
  return { ok: false, problems: [{ message: expect.stringContaining(message) }] };
}

function read(text: string): unknown {
  const document = readDocument(text);
  return document.ok ? document.value : document.problems;
}

test("any JSON value reads back from its JSON and from its YAML", () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 4 }), (json) => {
      const value = JSON.parse(json);
      expect(JSON.stringify(read(json))).toBe(json);
      expect(JSON.stringify(read(stringify(value)))).toBe(json);
    }),
    SEEDED,
  );
});

test("no text makes the reader throw", () => {
  const syntax = fc.constantFrom(..."[]{},'\"#|>?\n\t ", ": ", "- ", "&a ", "*a", "<<: ", "!!set ", "---\n", "x");
  fc.assert(
    fc.property(fc.string({ unit: syntax, maxLength: 30 }), (text) => {
      expect(() => readDocument(text)).not.toThrow();
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test("a problem is located at its key, or at the nearest ancestor, despite a BOM and CRLF", () => {
  const document = readDocument("\uFEFFname: x\r\nnodes:\r\n  a.b:\r\n    promt: hi\r\nedges:\r\n  - [a, b]\r\n");
  const paths = ["name", "nodes.a.b.promt", "nodes.a.b.model", "edges.0.1", ""];
  const located = document.ok ? document.locate(paths.map((path) => ({ path, message: "" }))) : [];
  expect(located.map(({ line, column }) => `${line}:${column}`)).toEqual(["1:1", "4:5", "3:3", "6:9", "1:1"]);
});

test("syntax errors and duplicate keys come with line and column", () => {
  expect(read("a: 1\nb: [1, 2\n")).toMatchObject([{ line: 2, column: 4 }]);
  expect(read('{"a": 1,\n "a": 2}')).toEqual([{ path: "", message: 'duplicate key "a"', line: 2, column: 2 }]);
  expect(readDocument("a: 1\n---\nb: 2")).toMatchObject(refusal("more than one"));
});

test("reading stops at the first of a million syntax errors", () => {
  expect(readDocument(`a: ["${"\\q".repeat(1_000_000)}"]`)).toMatchObject(refusal("Invalid escape sequence"));
});

test("an unquoted reference is explained", () => {
  expect(readDocument("prompt: {{input.question}}")).toMatchObject(refusal("quote text that starts with {{"));
});

test("anchors and merge keys work, and a written key wins over a merged one", () => {
  expect(read("a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}\nc: {<<: [*a, {x: 3, z: 3}], y: 4}")).toEqual({
    a: { x: 1, y: 1 },
    b: { x: 1, y: 2 },
    c: { x: 1, y: 4, z: 3 },
  });
});

test("aliases that are circular or expand too far are refused", () => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  expect(readDocument(["a0: &a0 []", ...levels].join("\n"))).toMatchObject(refusal("aliases expand"));
  expect(readDocument(`a: &a ${"x".repeat(800_000)}\nb: [*a, *a, *a]`)).toMatchObject(refusal("aliases expand"));
  expect(readDocument("a: &a [*a]")).toMatchObject(refusal("inside the value"));
});

test.each([
  ["brackets", "[".repeat(1_000_000)],
  ["dashes", "- ".repeat(1_000_000)],
  ["keys", "a: ".repeat(500_000)],
  ["aliases", Array.from({ length: 99 }, (_, n) => `a${n}: &a${n} [${n ? `*a${n - 1}` : ""}]`).join("\n")],
])("deep nesting by %s is refused", (_, text) => {
  expect(readDocument(text)).toMatchObject(refusal("nested more than 64"));
});

test.each([64, 65])("text and parsed JSON agree on %i levels of nesting", (depth) => {
  const json = `${"[".repeat(depth)}1${"]".repeat(depth)}`;
  expect(readDocument(json).ok).toBe(depth === 64);
  expect(nestingProblem(JSON.parse(json)) === undefined).toBe(depth === 64);
});

test("a 2 MB document of 50,000 keys is read", () => {
  const text = Array.from({ length: 50_000 }, (_, n) => `key${n}: ${"v".repeat(30)}`).join("\n");
  expect(read(text)).toHaveProperty("key49999");
});

test("__proto__ stays an ordinary key, for the schema to refuse", () => {
  expect(JSON.stringify(read("__proto__: {a: 1}"))).toBe('{"__proto__":{"a":1}}');
});

test.each(["\r", "\r\n", "\n"])("%j is one line break, in values and in positions", (eol) => {
  expect(read(["# note", "a: 1", "b: |", "  x", "  y", ""].join(eol))).toEqual({ a: 1, b: "x\ny\n" });
  expect(read(["a: 1", "b: 2", "a: 3"].join(eol))).toMatchObject([{ line: 3 }]);
});
