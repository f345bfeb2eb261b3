import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { knownCapabilities } from "../../../lib/providers/model/known-models.ts";
import { answered, call, fakeSaying, replyTo, SEARCH, serve } from "./calls.ts";

const CALLING = { reasoning: "Hmm.", toolCalls: [{ name: "search", arguments: {} }] };

describe.each(["openai", "azure"] as const)("%s", (type) => {
  test.each([
    ["gpt-5.6", [SEARCH], undefined, "responses"],
    ["gpt-5.6-terra", [], "high", "openai"],
    ["gpt-5.4", [SEARCH], "low", "responses"],
    ["gpt-5.4-mini", [SEARCH], undefined, "openai"],
    ["gpt-5-mini", [SEARCH], "low", "openai"],
    ["gpt-5.3-codex", [], undefined, "responses"],
    ["gpt-4.1", [SEARCH], undefined, "openai"],
    ["llama-3.3-70b", [SEARCH], "low", "openai"],
  ] as const)("%s with the tools %j and the effort %s goes to %s at once", async (model, tools, effort, format) => {
    const fake = await fakeSaying();

    await replyTo(fake.connection(type), { model, tools: [...tools], settings: { effort } });

    expect(fake.calls).toMatchObject([{ format }]);
  });

  test("gpt-5.6 gets its encrypted reasoning back with the tool's result", async () => {
    const fake = await fakeSaying(CALLING);
    const request = { model: "gpt-5.6", tools: [SEARCH] };

    await replyTo(fake.connection(type), {
      ...request,
      messages: answered(await replyTo(fake.connection(type), request)),
    });

    expect(fake.calls[1]?.body.input).toMatchObject([
      { role: "user" },
      { type: "reasoning", encrypted_content: expect.any(String) },
      { type: "function_call" },
      { type: "function_call_output" },
    ]);
  });

  test.each([
    [{ api: "responses" }, "gpt-4.1", "responses"],
    [{ api: "responses", models: { "gpt-4.1": { api: "chat" } } }, "gpt-4.1", "openai"],
    [{ api: "chat" }, "gpt-5.6", "openai"],
    [{ models: { prod: { like: "gpt-5.6" } } }, "prod", "responses"],
  ] as const)("a connection with %j sends %s to %s, and nowhere else", async (keys, model, format) => {
    const fake = await fakeSaying();

    await call({ ...fake.connection(type), ...keys }, { model, tools: [SEARCH] });

    expect(fake.calls).toMatchObject([{ format }]);
  });
});

test.each([404, 403, 501])("a gateway that answers Responses with %i is asked in Chat Completions", async (status) => {
  const baseUrl = await serve((request, response) =>
    request.url?.endsWith("/responses")
      ? response.writeHead(status).end()
      : response.end(JSON.stringify({ choices: [{ message: { content: "Lima" } }] })),
  );

  expect(await call({ type: "openai", baseUrl }, { model: "gpt-5.6", tools: [SEARCH] })).toMatchObject({
    text: "Lima",
  });
});

test.each([
  [404, "Not found"],
  [500, "not implemented"],
])("a gateway that answers Responses with %i %j gets the schema in Chat Completions", async (status, message) => {
  const fake = await fakeSaying();
  fake.deployments.set("gpt-5-codex", "the gateway's own bridge");
  fake.respond = ({ format }) => (format === "responses" ? { error: { status, message } } : "{}");
  const responseSchema = { type: "object", properties: { a: { type: "string" } } };

  const reply = await replyTo(fake.connection("openai"), { model: "gpt-5-codex", responseSchema });

  expect(reply.caveats).toBeUndefined();
  expect(fake.calls[1]).toMatchObject({ format: "openai", responseSchema: { type: "object" } });
});

test("a model's need of Responses is still told when its gateway has none", async () => {
  const fake = await fakeSaying({ error: { status: 404, message: "Not found" } });

  const outcome = await call(fake.connection(), { model: "gpt-5.6", tools: [SEARCH] });

  expect(outcome).toHaveProperty("message", expect.stringMatching(/use \/v1\/responses.*404: Not found/s));
});

test.each([
  [
    400,
    { message: "Unsupported value: 'minimal' is not supported with this model.", param: "reasoning.effort" },
    { effort: "minimal" },
    { reasoning_effort: "low" },
  ],
  [400, { message: "invalid reasoning value: 'minimal'" }, { effort: "minimal" }, { reasoning_effort: "low" }],
  [400, { message: "Argument not supported on this model: stop" }, { stop: ["x"] }, { max_tokens: 16_384 }],
  [402, { message: "This request requires more credits, or fewer max_tokens." }, {}, { max_tokens: 4096 }],
  [400, { message: "Provider returned error", metadata: { raw: "max_tokens is too large" } }, {}, { max_tokens: 4096 }],
] as const)("the refusal %i %j of %j leads to a call with %j", async (status, error, settings, body) => {
  const bodies = [];
  const baseUrl = await serve(async (request, response) => {
    if (bodies.push(await json(request)) === 1) return response.writeHead(status).end(JSON.stringify({ error }));
    response.end(JSON.stringify({ choices: [{ message: { content: "ok" } }] }));
  });

  await replyTo({ type: "openai-compatible", baseUrl }, { model: "qwen3-32b", settings });

  expect(bodies[1]).toMatchObject(body);
  expect(bodies[1]).not.toHaveProperty("stop");
});

test("a refusal by Responses is still told when Chat Completions refuses too", async () => {
  const fake = await fakeSaying({ error: { status: 400, message: "Your input is too long." } });

  expect(await call(fake.connection("openai"), { model: "gpt-5.6", tools: [SEARCH] })).toMatchObject({
    type: "refused",
    message: expect.stringContaining("Your input is too long."),
  });
  expect(fake.calls).toHaveLength(2);
});

test.each([
  ["bedrock", "us.anthropic.claude-sonnet-5", { temperature: 0 }, "temperature was not sent"],
  ["anthropic", "claude-opus-4-7", { temperature: 0 }, "temperature was not sent"],
  ["openai", "gpt-5-mini", { temperature: 0 }, "temperature was not sent"],
  ["openai", "gpt-5.6", { effort: "minimal" }, "effort was sent as low"],
  ["openai", "gpt-4o", { effort: "high" }, "effort was not sent"],
  ["anthropic", "claude-haiku-4-5", { seed: 1 }, "seed was not sent"],
  ["anthropic", "claude-haiku-4-5", { temperature: 2 }, "temperature was not sent to claude-haiku-4-5 as given"],
  ["responses", "gpt-4.1", { stop: ["END"] }, "stop was not sent"],
] as const)("%s %s answers %j at once, with a caveat", async (type, model, settings, caveat) => {
  const fake = await fakeSaying();

  const reply = await replyTo(fake.connection(type), { model, settings });

  expect(reply.caveats).toEqual([expect.stringContaining(`settings.${caveat}`)]);
  expect(fake.calls).toHaveLength(1);
});

test.each([
  ["openai", { top_p: 0.5, seed: 7, stop: ["END"] }],
  ["openai-compatible", { top_p: 0.5, seed: 7, stop: ["END"] }],
  ["anthropic", { top_p: 0.5, stop_sequences: ["END"] }],
  ["bedrock", { inferenceConfig: { topP: 0.5, stopSequences: ["END"] } }],
  ["gemini", { generationConfig: { topP: 0.5, seed: 7, stopSequences: ["END"] } }],
] as const)("%s gets topP, seed and stop as %j", async (type, body) => {
  const fake = await fakeSaying();

  await replyTo(fake.connection(type), { settings: { topP: 0.5, seed: 7, stop: ["END"] } });

  expect(fake.calls[0]?.body).toMatchObject(body);
});

describe("a model that the table doesn't know", () => {
  test.each(["azure", "openai", "openai-compatible"] as const)(
    "%s: a GPT-5.6 named prod is asked again without each thing that it refuses",
    async (type) => {
      const fake = await fakeSaying(CALLING);
      fake.deployments.set("prod", "gpt-5.6");
      const request = { model: "prod", tools: [SEARCH], settings: { temperature: 0, effort: "minimal" } } as const;

      const first = await replyTo(fake.connection(type), request);
      const second = await replyTo(fake.connection(type), { ...request, messages: answered(first) });

      expect(second.caveats).toEqual([
        expect.stringContaining("settings.effort was sent as low"),
        expect.stringContaining("settings.temperature was not sent"),
      ]);
      expect(fake.calls.filter((it) => it.finished)).toMatchObject([{ format: "responses" }, { format: "responses" }]);
    },
  );

  test.each([
    ["azure", "gpt-5", { temperature: 0 }],
    ["openai-compatible", "gpt-5", { temperature: 0 }],
    ["bedrock", "claude-sonnet-5", { temperature: 0 }],
    ["azure", "gpt-4o", { effort: "low" }],
    ["gemini", "gemini-3-pro", { effort: "medium" }],
  ] as const)("%s: a %s named prod answers %j, with a caveat", async (type, behind, settings) => {
    const fake = await fakeSaying();
    fake.deployments.set("prod", behind);

    const reply = await replyTo(fake.connection(type), { model: "prod", settings });

    expect(reply.caveats).toEqual([expect.stringContaining(`settings.${Object.keys(settings)}`)]);
    expect(fake.calls.filter((it) => it.finished)).toHaveLength(1);
  });

  test("a server that refuses stream_options is asked without", async () => {
    const fake = await fakeSaying();
    fake.respond = ({ body }) =>
      body.stream_options
        ? { error: { status: 422, message: "Extra inputs are not permitted: stream_options" } }
        : "ok";

    expect(await call(fake.connection())).toMatchObject({ text: "ok" });
  });

  test("a refusal that names everything ends, after a few requests", async () => {
    const message = "v1/responses stream_options top_p temperature seed 'stop' effort low medium high max_tokens";
    const fake = await fakeSaying({ error: { status: 400, message } });
    const settings = { temperature: 0, topP: 1, seed: 1, stop: ["x"], effort: "low" } as const;

    expect(await call(fake.connection("openai"), { settings })).toMatchObject({ type: "refused" });
    expect(fake.calls.length).toBeLessThan(12);
  });

  test("no change raises the token limit past the one that a cost cap reckoned with", async () => {
    const fake = await fakeSaying();
    fake.deployments.set("prod", "gpt-5.6");

    await replyTo(fake.connection("azure"), { model: "prod", tools: [SEARCH] });

    expect(fake.calls).toMatchObject([{ maxTokens: 4096 }, { maxTokens: 4096, format: "responses" }]);
  });
});

test.each([
  ["us.meta.llama3-3-70b-instruct-v1:0", 1],
  ["arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/abc", 2],
])("Llama on Bedrock as %s calls tools without a stream, in %i requests", async (model, requests) => {
  const fake = await fakeSaying({ toolCalls: [{ name: "search", arguments: { query: "Peru" } }] });
  fake.deployments.set(model, "meta.llama3-3");

  const reply = await replyTo(fake.connection("bedrock"), { model, tools: [SEARCH] });

  expect(reply).toMatchObject({ toolCalls: [{ arguments: '{"query":"Peru"}' }], usage: { inputTokens: 10 } });
  expect(fake.calls).toHaveLength(requests);
});

test("a call without a stream fails like any other", async () => {
  const fake = await fakeSaying({ error: { status: 429, message: "Slow down." } });

  expect(await call(fake.connection("bedrock"), { model: "meta.llama3-3", tools: [SEARCH] })).toEqual({
    type: "transient",
    message: "The provider answered 429: Slow down.",
  });
});

describe("the default token limit", () => {
  test.each([
    ["openai", "gpt-5-mini", undefined, 16_384],
    ["openai", "gpt-4.1", undefined, 4096],
    ["openai-compatible", "qwen3:0.6b", undefined, 16_384],
    ["gemini", "gemini-2.5-flash", undefined, 16_384],
    ["azure", "prod", "high", 16_384],
    ["anthropic", "claude-haiku-4-5", "high", 4096],
  ] as const)("%s %s with the effort %s gets %i", async (type, model, effort, maxTokens) => {
    const fake = await fakeSaying();

    await replyTo(fake.connection(type), { model, settings: { effort } });

    expect(fake.calls).toMatchObject([{ maxTokens }]);
  });

  test("the larger one gives way on a server that has no room for it, and a node's own doesn't", async () => {
    const fake = await fakeSaying();
    const error = { status: 400, message: "This model's maximum context length is 8192 tokens." };
    fake.respond = ({ maxTokens }) => (maxTokens > 8192 ? { error } : "ok");

    expect(await call(fake.connection(), { model: "qwen3-8b" })).toMatchObject({ text: "ok" });
    expect(await call(fake.connection(), { settings: { maxTokens: 9000 } })).toMatchObject({ type: "refused" });
  });
});

test("a connection's word on a model comes before the table's", async () => {
  const fake = await fakeSaying();
  fake.deployments.set("gpt-5.9", "a model that takes anything");
  const models = { "gpt-5.9": { temperature: true, efforts: ["minimal"], defaultMaxTokens: 99 } };

  const settings = { temperature: 0, effort: "high" } as const;
  await replyTo({ ...fake.connection("openai"), models }, { model: "gpt-5.9", settings });

  expect(fake.calls).toMatchObject([{ maxTokens: 99, body: { temperature: 0, reasoning_effort: "minimal" } }]);
});

test.each([
  ["claude-3-haiku-20240307", { temperature: true, efforts: [], reasons: false }],
  ["claude-3-7-sonnet-latest", { temperature: true, thinkingBudget: true }],
  ["claude-opus-4-20250514", { temperature: true, thinkingBudget: true }],
  ["anthropic/claude-sonnet-4.5", { temperature: true, thinkingBudget: true }],
  ["claude-sonnet-4-6", { temperature: true, thinkingBudget: false }],
  ["global.anthropic.claude-opus-4-8", { temperature: false, thinkingBudget: false, reasons: false }],
  ["claude-fable-6", { temperature: false, reasons: true }],
  ["gpt-5-chat-latest", { temperature: true, efforts: [] }],
  ["gpt-5-2025-08-07", { efforts: ["minimal", "low", "medium", "high"], needsResponses: "never" }],
  ["gpt-6-sol", { needsResponses: "for tools" }],
  ["ft:o4-mini-2025-04-16:acme::abc", { reasons: true }],
  ["Qwen/Qwen3-Coder-30B", { reasons: false }],
  ["gpt-5-prod", { needsResponses: "never", efforts: ["minimal", "low", "medium", "high"] }],
  ["claude-4-sonnet", { temperature: true, reasons: false }],
  ["claude-sonnet-4-5@20250929", { thinkingBudget: true }],
  ["constructor", { temperature: true, reasons: false }],
])("%s is known as %j", (model, capabilities) => {
  expect(knownCapabilities(model)).toMatchObject(capabilities);
});
