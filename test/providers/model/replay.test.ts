import { describe, expect, test } from "vitest";
import type { Message } from "../../../lib/providers/model/request.ts";
import { isFormat2Replay } from "../../../lib/store/replay.ts";
import { answered, answering, fakeSaying, QUESTION, replyTo, SEARCH, sse, toolHistory, WIRES } from "./calls.ts";

const TOOLS = { tools: [SEARCH] };
const TOOL_CALL = { index: 0, id: "c1", type: "function", function: { name: "search", arguments: "{}" } };

/** The assistant's message as it goes back to a server that answered with this body. */
async function sentBack(type: "openai" | "openai-compatible" | "anthropic", body: string) {
  const { baseUrl, requests } = await answering(body);
  const reply = await replyTo({ type, baseUrl }, TOOLS);
  await replyTo({ type, baseUrl }, { ...TOOLS, messages: answered(reply) });
  return { message: requests[1].messages[1], isFormat2: isFormat2Replay(reply.replay) };
}

describe.each(["openai", "openai-compatible"] as const)("%s: reasoning goes back as it came", (type) => {
  const piece = (more: object) => ({ type: "reasoning.text", index: 0, format: "anthropic-claude-v1", ...more });
  const encrypted = (id: string) => ({ type: "reasoning.encrypted", index: 0, id, data: `secret of ${id}` });
  const plain = { role: "assistant", content: null, tool_calls: [{ ...TOOL_CALL, index: undefined }] };

  test.each([
    [[{ reasoning: "Hm" }, { reasoning: "m." }], { reasoning: "Hmm." }, true],
    [[{ reasoning_content: "Hm" }, { reasoning_content: "m." }], { reasoning_content: "Hmm." }, false],
    [
      [
        { reasoning: "Hm", reasoning_details: [piece({ text: "Hm", signature: "" })] },
        { reasoning: "m.", reasoning_details: [piece({ text: "m." })] },
        { reasoning: null, reasoning_details: [piece({ signature: "c2ln" })] },
      ],
      { reasoning: "Hmm.", reasoning_details: [piece({ text: "Hmm.", signature: "c2ln" })] },
      true,
    ],
    [
      [{ reasoning_details: [encrypted("a")] }, { reasoning_details: [encrypted("b")] }],
      { reasoning_details: [encrypted("a"), encrypted("b")] },
      true,
    ],
  ])("the deltas %j", async (deltas, fields, isFormat2) => {
    const events = [...deltas, { tool_calls: [TOOL_CALL] }].map((delta) => sse({ choices: [{ delta }] }));

    expect(await sentBack(type, `${events.join("")}data: [DONE]\n\n`)).toEqual({
      message: { ...plain, ...fields },
      isFormat2,
    });
  });

  test("in a reply that came whole", async () => {
    const message = { ...plain, reasoning_details: [encrypted("a")] };

    expect((await sentBack(type, JSON.stringify({ choices: [{ message }] }))).message).toEqual(message);
  });
});

test("Claude's blocks go back in the order in which they came", async () => {
  const content = [
    { type: "thinking", thinking: "First.", signature: "b25l" },
    { type: "text", text: "I'll look." },
    { type: "tool_use", id: "c1", name: "search", input: {} },
    { type: "thinking", thinking: "Second.", signature: "dHdv" },
    { type: "text", text: "And again." },
    { type: "tool_use", id: "c2", name: "search", input: {} },
  ];
  const body = { type: "message", content, stop_reason: "tool_use", usage: { input_tokens: 1, output_tokens: 1 } };

  expect(await sentBack("anthropic", JSON.stringify(body))).toEqual({
    message: { role: "assistant", content },
    isFormat2: true,
  });
});

test("reasoning that the provider no longer accepts is left out, with a caveat, and the tools stay on offer", async () => {
  const fake = await fakeSaying();
  const error = { status: 400, message: "messages.1.content.0: Invalid `signature` in `thinking` block" };
  fake.respond = ({ toolResults }) => (toolResults.length > 0 ? { error } : "ok");

  const reply = await replyTo(fake.connection("anthropic"), { ...TOOLS, messages: toolHistory() });

  expect(reply.caveats).toEqual([expect.stringContaining("refused its own earlier reasoning")]);
  expect(fake.calls[1]).toMatchObject({ tools: ["search"], messages: [{}, {}, { text: "[Result of search]\nLima" }] });
});

describe.each([
  ["anthropic", "claude-sonnet-5"],
  ["bedrock", "us.anthropic.claude-sonnet-5"],
] as const)("%s %s", (type, model) => {
  test("each call of a tool loop caches the conversation, and finds what the call before it cached", async () => {
    const fake = await fakeSaying({ reasoning: "Hmm.", toolCalls: [{ name: "search", arguments: {} }] });
    let messages: Message[] = [QUESTION];

    for (let calls = 0; calls < 15; calls++) {
      messages = answered(await replyTo(fake.connection(type), { ...TOOLS, model, messages }), messages);
    }

    const expected = Array.from({ length: 14 }, (_, index) => [2 * index, 2 * index + 2]);
    expect(fake.calls.map((call) => call.cacheMarkers)).toEqual([[], ...expected]);
  });

  test("a last call without tools, which nothing will follow, pays for no cache", async () => {
    const fake = await fakeSaying();

    await replyTo(fake.connection(type), { model, messages: toolHistory() });

    expect(fake.calls).toMatchObject([{ cacheMarkers: [] }]);
  });
});

test("a model on Bedrock that has no cache is sent no marker", async () => {
  const fake = await fakeSaying();

  await replyTo(fake.connection("bedrock"), { ...TOOLS, model: "qwen.qwen3-32b-v1:0", messages: toolHistory() });

  expect(fake.calls).toMatchObject([{ cacheMarkers: [] }]);
});

test.each(WIRES)("%s: half a surrogate pair is sent as U+FFFD, wherever it stands", async (type) => {
  const fake = await fakeSaying();
  const half = "a\ud83d";
  const history = toolHistory({ json: JSON.stringify({ [half]: [half] }), result: half });

  await replyTo(fake.connection(type), {
    system: half,
    tools: [{ ...SEARCH, description: half, inputSchema: { ...SEARCH.inputSchema, description: half } }],
    messages: history.with(0, { role: "user", text: half }),
  });

  expect(fake.calls).toMatchObject([{ system: "a\ufffd", prompt: "a\ufffd", toolResults: [{ text: "a\ufffd" }] }]);
  expect(JSON.stringify(fake.calls[0]?.body)).not.toContain("ud83d");
});

test.each(WIRES)("%s: an integer of 19 digits goes back to the model with every digit", async (type) => {
  const fake = await fakeSaying();

  await replyTo(fake.connection(type), { ...TOOLS, messages: toolHistory({ json: '{"id":1234567890123456789}' }) });

  expect(JSON.stringify(fake.calls[0]?.body)).toContain("1234567890123456789");
});

test.each([
  [
    "gemini",
    'data: {"candidates":[{"content":{"parts":[{"functionCall":{"name":"search","args":ARGS}}]},\ndata: "finishReason":"STOP"}]}\n\n',
  ],
  [
    "anthropic",
    '{"type":"message","content":[{"type":"tool_use","id":"c1","name":"search","input":ARGS}],"usage":{"input_tokens":1,"output_tokens":1}}',
  ],
  [
    "bedrock",
    '{"output":{"message":{"role":"assistant","content":[{"toolUse":{"toolUseId":"c1","name":"search","input":ARGS}}]}},"stopReason":"tool_use","usage":{"inputTokens":1,"outputTokens":1,"totalTokens":2}}',
  ],
] as const)(
  "%s: in arguments that come as an object, an integer of 19 digits keeps them, as a string",
  async (type, body) => {
    const { baseUrl } = await answering(body.replace("ARGS", '{"id":1234567890123456789,"n":7}'));

    const { toolCalls } = await replyTo(
      { type, baseUrl, apiKey: "sk-12345", models: { "test-model": { stream: type !== "bedrock" } } },
      TOOLS,
    );

    expect(toolCalls).toMatchObject([{ arguments: '{"id":"1234567890123456789","n":7}' }]);
  },
);
