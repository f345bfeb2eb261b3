import { describe, expect, test } from "vitest";
import { MAX_REPLY_BYTES } from "../../../lib/providers/model/outcome.ts";
import { DEFAULT_MAX_TOKENS } from "../../../lib/providers/model/plan.ts";
import { call, fakeSaying, QUESTION, replyTo, SEARCH, toolHistory, WIRES } from "./calls.ts";

describe.each(WIRES)("%s", (type) => {
  test("the provider gets the request as given, with a maximum, and its reply comes back", async () => {
    const fake = await fakeSaying("Lima.");
    const request = { model: "vendor/model:1", system: "Be brief." };

    expect(await call(fake.connection(type), request)).toMatchObject({
      type: "reply",
      text: "Lima.",
      toolCalls: [],
      finishReason: "stop",
      usage: { modelCalls: 1, inputTokens: 10, outputTokens: 5 },
    });
    expect(fake.calls).toMatchObject([{ ...request, messages: [QUESTION], tools: [], maxTokens: DEFAULT_MAX_TOKENS }]);
  });

  test("500 KB of multi-byte text arrives whole", async () => {
    const text = "日本語🦙é\n".repeat(32_000);
    const fake = await fakeSaying(text);

    expect((await replyTo(fake.connection(type))).text).toBe(text);
  });

  test("tool calls come back in order, their arguments as the model wrote them", async () => {
    // Gemini sends an object, which has no spacing to keep.
    const toolCalls = [type === "gemini" ? '{"query":"ñu"}' : '{ "query": "ñu" }', '{"query": oops'].map((json) => ({
      name: "search",
      arguments: json,
    }));
    const fake = await fakeSaying({ text: "Looking.", toolCalls });

    const reply = await replyTo(fake.connection(type), { tools: [SEARCH] });

    expect(reply).toMatchObject({ text: "Looking.", toolCalls, finishReason: "tool_calls" });
    expect(reply).not.toHaveProperty("replay");
  });

  test("tool call ids that are empty, repeated or used before come out distinct", async () => {
    const toolCalls = ["", "same", "same", "call_1"].map((id) => ({ id, name: "search", arguments: {} }));
    const fake = await fakeSaying({ toolCalls });

    const reply = await replyTo(fake.connection(type), { tools: [SEARCH], messages: toolHistory() });

    expect(new Set(["", "call_1", ...reply.toolCalls.map(({ id }) => id)]).size).toBe(6);
  });

  test.each([
    ["an answer", { text: "The capital is" }],
    ["tool arguments", { toolCalls: [{ name: "search", arguments: '{"query":"Pe' }] }],
  ])("the token limit in the middle of %s shows in the finish reason", async (_, content) => {
    const fake = await fakeSaying({ ...content, finishReason: "length" });

    expect(await call(fake.connection(type), { tools: [SEARCH] })).toMatchObject({
      ...content,
      finishReason: "length",
    });
  });

  test("a filtered reply says so", async () => {
    const fake = await fakeSaying({ finishReason: "content_filter" });

    expect(await call(fake.connection(type))).toMatchObject({ text: "", finishReason: "content_filter" });
  });

  test("reasoning stays out of the text, and isn't kept when no tool is called", async () => {
    const fake = await fakeSaying({ reasoning: "Peru, so Lima.", text: "Lima." });

    const reply = await replyTo(fake.connection(type));

    expect(reply.text).toBe("Lima.");
    expect(reply).not.toHaveProperty("replay");
  });

  test("a reply of exactly 2 MB is accepted", async () => {
    const fake = await fakeSaying("é".repeat(MAX_REPLY_BYTES / 2));

    expect((await replyTo(fake.connection(type))).text).toHaveLength(MAX_REPLY_BYTES / 2);
  });

  test("a reply past 2 MB of UTF-8 is refused and cut off before it ends", async () => {
    const fake = await fakeSaying({ text: "é".repeat(MAX_REPLY_BYTES / 2 + 1), failMidStream: "hang" });

    expect(await call(fake.connection(type))).toMatchObject({ type: "refused", code: "reply_too_large" });
    await expect.poll(() => fake.calls[0]?.aborted).toBe(true);
  });

  test.each([
    ["before the reply", { hang: true }],
    ["during the reply", { text: "Li", failMidStream: "hang" }],
  ] as const)("an abort %s closes the socket", async (_, reply) => {
    const fake = await fakeSaying(reply);
    const stop = new AbortController();

    const outcome = call(fake.connection(type), {}, stop);
    await expect.poll(() => fake.calls).toHaveLength(1);
    stop.abort();

    expect(await outcome).toEqual({ type: "aborted" });
    await expect.poll(() => fake.calls[0]?.aborted).toBe(true);
  });
});

test("tool arguments count towards the 2 MB", async () => {
  const fake = await fakeSaying({ toolCalls: [{ name: "search", arguments: { query: "x".repeat(MAX_REPLY_BYTES) } }] });

  expect(await call(fake.connection(), { tools: [SEARCH] })).toMatchObject({ code: "reply_too_large" });
});

test("a call that is aborted already sends nothing", async () => {
  const fake = await fakeSaying();
  const stop = new AbortController();
  stop.abort();

  expect(await call(fake.connection(), {}, stop)).toEqual({ type: "aborted" });
  expect(fake.calls).toEqual([]);
});
