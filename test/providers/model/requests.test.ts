import { describe, expect, test } from "vitest";
import type { Message } from "../../../lib/providers/model/request.ts";
import { call, fakeSaying, QUESTION, replyTo, SEARCH, serve, toolHistory, WIRES } from "./calls.ts";

describe.each(WIRES)("%s", (type) => {
  test("reasoning goes back unchanged with the results of its tool calls", async () => {
    const fake = await fakeSaying({
      reasoning: " Hmm, Perú…\n",
      text: "\n",
      toolCalls: [{ name: "search", arguments: {} }],
    });
    const { text, toolCalls, replay } = await replyTo(fake.connection(type), { tools: [SEARCH] });
    const results = toolCalls.map(({ id, name }) => ({ id, name, text: "Lima", isError: false }));

    await replyTo(fake.connection(type), {
      tools: [SEARCH],
      messages: [QUESTION, { role: "assistant", text, toolCalls, replay }, { role: "tool", results }],
    });

    expect(fake.calls[1]).toMatchObject({ tools: ["search"], toolResults: [{ name: "search", text: "Lima" }] });
  });

  test("no blank block is sent, whoever had nothing to say", async () => {
    const fake = await fakeSaying();
    const silence: Message[] = [
      { role: "assistant", text: "", toolCalls: [] },
      { role: "user", text: " \n" },
    ];

    await replyTo(fake.connection(type), {
      system: " ",
      tools: [{ ...SEARCH, description: "" }],
      messages: [...toolHistory({ result: "" }), ...silence],
    });

    expect(fake.calls[0]?.system).toBeUndefined();
    expect(fake.calls[0]?.messages.slice(2)).toMatchObject([
      { results: [{ text: "(no output)" }] },
      { text: "(empty)" },
      { text: "(empty)" },
    ]);
  });

  test("a last call without tools offers none, and still shows what the tools said", async () => {
    const fake = await fakeSaying();
    const messages: Message[] = [...toolHistory(), { role: "user", text: "Answer now." }];

    await replyTo(fake.connection(type), { tools: [SEARCH], toolChoice: "none", messages });

    expect(fake.calls[0]).toMatchObject({
      tools: [],
      messages: [
        QUESTION,
        { role: "assistant", text: '[Called search with {"query":"Peru"}]', toolCalls: [] },
        { role: "user", text: "[Result of search]\nLima\n\nAnswer now." },
      ],
    });
  });

  test.each([
    ['{"query":"Pe', { invalid_arguments: '{"query":"Pe' }],
    ["[1]", { invalid_arguments: "[1]" }],
    ["", {}],
  ])("the arguments %j go back as an object", async (json, sent) => {
    const fake = await fakeSaying();

    await replyTo(fake.connection(type), { tools: [SEARCH], messages: toolHistory({ json }) });

    expect(fake.calls[0]?.messages[1]).toMatchObject({ toolCalls: [{ arguments: JSON.stringify(sent) }] });
  });

  test("an illegal tool name that the model invented goes back as a legal one", async () => {
    const fake = await fakeSaying();

    await replyTo(fake.connection(type), { tools: [SEARCH], messages: toolHistory({ name: "web.search" }) });

    expect(fake.calls[0]?.toolResults).toEqual([{ name: "web_search", text: "Lima" }]);
  });

  test("temperature, maxTokens and the connection's headers are sent", async () => {
    const fake = await fakeSaying();
    const connection = { ...fake.connection(type), headers: { "X-Team": "blue" } };

    await replyTo(connection, { settings: { temperature: 0, maxTokens: 77 } });

    expect(fake.calls[0]).toMatchObject({ maxTokens: 77, headers: { "x-team": "blue" } });
    expect(JSON.stringify(fake.calls[0]?.body)).toContain('"temperature":0');
  });
});

describe("effort", () => {
  const budget = (budget_tokens: number) => ({ thinking: { type: "enabled", budget_tokens } });
  const adaptive = (effort: string) => ({ thinking: { type: "adaptive" }, output_config: { effort } });
  const thinking = (thinkingConfig: object) => ({ generationConfig: { thinkingConfig } });
  const onBedrock = (fields: object) => ({ additionalModelRequestFields: fields });

  test.each([
    ["openai", "gpt-5-mini", "minimal", { reasoning_effort: "minimal", max_completion_tokens: 4096 }],
    ["azure", "my-deployment", "high", { reasoning_effort: "high", max_completion_tokens: 4096 }],
    ["openai-compatible", "gpt-oss:20b", "low", { reasoning_effort: "low" }],
    ["anthropic", "claude-sonnet-5", "minimal", adaptive("low")],
    ["anthropic", "claude-opus-4-6", "high", adaptive("high")],
    ["anthropic", "claude-haiku-4-5", "medium", budget(2048)],
    ["anthropic", "claude-sonnet-4-20250514", "low", budget(1024)],
    ["bedrock", "us.anthropic.claude-sonnet-5", "medium", onBedrock(adaptive("medium"))],
    ["bedrock", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", "high", onBedrock(budget(3072))],
    ["bedrock", "openai.gpt-oss-120b-1:0", "high", onBedrock({ reasoning_effort: "high" })],
    ["bedrock", "us.amazon.nova-2-lite-v1:0", "low", onBedrock({ reasoningConfig: { maxReasoningEffort: "low" } })],
    ["responses", "gpt-5.6", "high", { reasoning: { effort: "high" } }],
    ["gemini", "gemini-3-flash-preview", "minimal", thinking({ thinkingLevel: "minimal" })],
    ["gemini", "gemini-3-pro-preview", "medium", thinking({ thinkingLevel: "high" })],
    ["gemini", "gemini-2.5-flash", "minimal", thinking({ thinkingBudget: 0 })],
    ["gemini", "gemini-2.5-pro", "minimal", thinking({ thinkingBudget: 1024 })],
  ] as const)("%s %s is asked for %s effort in its own terms, within maxTokens", async (type, model, effort, body) => {
    const fake = await fakeSaying();

    await replyTo(fake.connection(type), { model, settings: { effort, maxTokens: 4096 } });

    expect(fake.calls[0]).toMatchObject({ body, maxTokens: 4096 });
  });

  test.each([
    ["claude-haiku-4-5", { effort: "high", maxTokens: 1024 }],
    ["claude-haiku-4-5", { effort: "minimal" }],
    ["claude-3-haiku-20240307", { effort: "high" }],
  ] as const)("%s is not asked to think at %j", async (model, settings) => {
    const fake = await fakeSaying();

    await replyTo(fake.connection("anthropic"), { model, settings });

    expect(fake.calls[0]?.body).not.toHaveProperty("thinking");
  });
});

test.each([
  ["azure", "", "/openai/v1/chat/completions"],
  ["azure", "/", "/openai/v1/chat/completions"],
  ["azure", "/openai", "/openai/v1/chat/completions"],
  ["azure", "/openai/v1/", "/openai/v1/chat/completions"],
  ["anthropic", "", "/v1/messages"],
  ["anthropic", "/v1/", "/v1/messages"],
  ["openai", "/v1/", "/v1/chat/completions"],
  ["gemini", "/", "/v1beta/models/test-model:streamGenerateContent"],
  ["gemini", "/v1beta/", "/v1beta/models/test-model:streamGenerateContent"],
] as const)("%s works with a baseUrl that ends in %j", async (type, ending, path) => {
  const fake = await fakeSaying();

  await replyTo({ ...fake.connection(type), baseUrl: fake.url + ending });

  expect(fake.calls[0]?.path).toBe(path);
});

test("a signature on a tool call, as Gemini gives, goes back with that call", async () => {
  const extra_content = { google: { thought_signature: "c2lnbmVk" } };
  const tool_calls = [{ id: "call_1", function: { name: "search", arguments: "{}" }, extra_content }];
  const chunk = { choices: [{ delta: { tool_calls }, finish_reason: "stop" }] };
  const baseUrl = await serve((_, response) => response.end(`data: ${JSON.stringify(chunk)}\n\n`));
  const { toolCalls, replay, finishReason } = await replyTo(
    { type: "openai-compatible", baseUrl },
    { tools: [SEARCH] },
  );
  const fake = await fakeSaying();

  await call(fake.connection(), {
    tools: [SEARCH],
    messages: toolHistory().with(1, { role: "assistant", text: "", toolCalls, replay }),
  });

  expect(finishReason).toBe("tool_calls");
  expect(fake.calls[0]?.body).toMatchObject({ messages: [{}, { tool_calls: [{ extra_content }] }, {}] });
});
