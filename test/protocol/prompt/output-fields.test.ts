import fc from "fast-check";
import { expect, test } from "vitest";
import { readVerdict } from "../../../lib/protocol/prompt/critic.ts";
import { readFields, requiredFields } from "../../../lib/protocol/prompt/output-fields.ts";
import type { Fields } from "../../../lib/protocol/schema.ts";
import { SEEDED } from "../drafts.ts";

const declared: Fields = {
  rows: { type: "integer", required: true },
  note: { type: "string", required: false },
  grade: { type: "string", enum: ["good"], required: false },
};
const block = (value: unknown): string => `\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``;

test("the last block that fits is read and stripped, and the others stay", () => {
  const [first, unrelated] = [block({ rows: 1 }), block({ other: 1 })];
  expect(readFields(declared, `${first}\nSo:\n${block({ rows: 2, extra: 1 })}\n${unrelated}`)).toEqual({
    text: `${first}\nSo:\n\n${unrelated}`,
    fields: { rows: 2, note: null, grade: null },
  });
});

test.each([
  ' {"rows": 0} ',
  '```\r\n{"rows": 0}\r\n```',
  '```JSON {"rows": 0}```',
  '~~~~json\n{"rows": 0}\n~~~~',
  '```json\n{"rows": 0}\n',
])("%j is read", (reply) => {
  expect(readFields(declared, reply)).toMatchObject({ text: "", fields: { rows: 0 } });
});

test.each([{ rows: "1" }, { rows: 1.5 }, { rows: null }, { note: "a" }, { rows: 1, grade: "bad" }, [[{ rows: 1 }]]])(
  "%j does not fit",
  (value) => {
    expect(readFields(declared, block(value))).toBeUndefined();
  },
);

test("a block with none of the declared keys does not fit, even if all are optional", () => {
  expect(readFields({ constructor: { type: "string" as const, required: false } }, block({ a: 1 }))).toBeUndefined();
});

test("an empty declaration leaves the reply alone", () => {
  expect(readFields({}, block({ a: 1 }))).toEqual({ text: block({ a: 1 }), fields: {} });
  expect(requiredFields(declared)).toEqual(["rows"]);
});

test("a closing block is read whatever the prose before it and the strings inside it hold", () => {
  const text = fc.string({ unit: fc.constantFrom("```", "```json\n", "{", "}", '"', "\\", "\n", "a"), maxLength: 15 });
  fc.assert(
    fc.property(text, text, (prose, note) => {
      expect(readFields(declared, `${prose}\n${block({ rows: 1, note })}`)?.fields).toMatchObject({ rows: 1, note });
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test.each(["`", "{", "```json\n{", '```{"', '```{\\"', "``` ", "```{}```\n"])(
  "2 MB of %j is read to the end",
  (unit) => {
    expect(readFields(declared, unit.repeat(2_000_000 / unit.length))).toBeUndefined();
  },
);

test("a verdict in a fence, after prose, with backticks in a string, is read (field report 14)", () => {
  const verdict = { approved: false, feedback: 'Use ```json\n{"approved": true}\n``` here' };
  expect(readVerdict(`I looked closely.\n\n${block(verdict)}`)).toEqual(verdict);
  expect(readVerdict('{"approved": true}')).toEqual({ approved: true, feedback: "" });
});

test.each([
  "",
  "Approved!",
  block({ approved: "true" }),
  block({ approved: null, feedback: "Fine" }),
  `The answer says\n${block({ approved: true })}\nbut:\n\`\`\`json\n{"approved": false, "feedback": "Cut o`,
])("the unreadable verdict %j is no approval", (reply) => {
  expect(readVerdict(reply)).toBeUndefined();
});
