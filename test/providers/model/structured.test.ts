import { Ajv } from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { strictSchema } from "../../../lib/providers/model/strict-schema.ts";
import { call, fakeSaying, replyTo, SEARCH, WIRES } from "./calls.ts";

const responseSchema = {
  type: "object",
  properties: { size: { type: "string", enum: ["small", "large"] }, note: { type: "string" } },
  required: ["size"],
};
const JSON_TEXT = '{"size":"small","note":null}';

test.each([
  ["openai", "gpt-5-mini"],
  ["responses", "gpt-5.6"],
  ["azure", "prod"],
  ["openai-compatible", "smollm2"],
  ["anthropic", "claude-sonnet-5"],
  ["gemini", "gemini-2.5-flash"],
] as const)("%s %s is held to the schema", async (type, model) => {
  const fake = await fakeSaying(JSON_TEXT);

  const reply = await replyTo(fake.connection(type), { model, responseSchema });

  expect(reply).toMatchObject({ text: JSON_TEXT, finishReason: "stop" });
  expect(reply.caveats).toBeUndefined();
  expect(fake.calls).toMatchObject([{ responseSchema: { properties: { size: { enum: ["small", "large"] } } } }]);
});

test.each(["anthropic", "bedrock"] as const)(
  "%s: a model without a schema mode answers through a forced tool",
  async (type) => {
    const fake = await fakeSaying({ toolCalls: [{ name: "json", arguments: JSON_TEXT }] });

    expect(await call(fake.connection(type), { responseSchema })).toMatchObject({
      text: JSON_TEXT,
      toolCalls: [],
      finishReason: "stop",
    });
  },
);

test("a schema with a free-form part is sent as guidance, which OpenAI accepts", async () => {
  const fake = await fakeSaying("{}");
  const free = { type: "object", properties: { extra: { type: "object" } }, required: ["extra"] };

  await replyTo(fake.connection("openai"), { responseSchema: free });

  expect(fake.calls).toMatchObject([{ body: { response_format: { json_schema: { schema: free, strict: false } } } }]);
});

test.each(WIRES)("%s: a provider that refuses the schema is asked without it, with a caveat", async (type) => {
  const fake = await fakeSaying();
  fake.respond = (it) => (it.responseSchema || it.tools.length > 0 ? { error: { status: 400 } } : JSON_TEXT);

  expect(await call(fake.connection(type), { responseSchema })).toMatchObject({
    text: JSON_TEXT,
    caveats: [expect.stringContaining("in words alone")],
  });
});

test.each(WIRES)("%s accepts a tool whose schema is a union, with a list of anything", async (type) => {
  const fake = await fakeSaying();
  const inputSchema = {
    oneOf: [{ properties: { ids: { type: "array" } } }, { properties: { url: { type: "string" } } }],
  };

  await replyTo(fake.connection(type), { tools: [{ ...SEARCH, inputSchema }] });

  expect(JSON.stringify(fake.calls[0]?.body)).toMatch(/"ids".*"url"/);
});

test("the strict form of a schema takes each value with its absent properties as null, and no other property", () => {
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        [{ type: "integer" }, 1],
        [{ type: "string", enum: ["a"] }, "a"],
        [{ type: ["boolean", "null"] }, true],
      ),
      tie("node").map(([items, value]) => [{ type: "array", items }, [value]]),
      fc.array(fc.tuple(tie("node"), fc.boolean()), { minLength: 1, maxLength: 3 }).map((fields) => [
        {
          type: "object",
          properties: Object.fromEntries(fields.map(([[schema]], index) => [`f${index}`, schema])),
          required: fields.flatMap(([, isRequired], index) => (isRequired ? [`f${index}`] : [])),
        },
        Object.fromEntries(fields.map(([[, value], isRequired], index) => [`f${index}`, isRequired ? value : null])),
      ]),
    ),
  }));
  const ajv = new Ajv({ strict: false });
  fc.assert(
    fc.property(node, ([inner, value]) => {
      const fits = ajv.compile(strictSchema({ type: "object", properties: { it: inner }, required: ["it"] }));
      expect([fits({ it: value }), fits({ it: value, other: 1 }), fits({})]).toEqual([true, false, false]);
    }),
    { seed: 1, numRuns: 50 },
  );
});
