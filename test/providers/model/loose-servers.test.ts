import { describe, expect, test } from "vitest";
import { MAX_REPLY_BYTES } from "../../../lib/providers/model/outcome.ts";
import { frame } from "../../support/fake-provider/bedrock.ts";
import { answering, call, fakeSaying, replyTo, SEARCH, sse, TYPES } from "./calls.ts";

const OPENAI_TYPES = ["openai", "openai-compatible", "azure"] as const;

const delta = (change: object) => sse({ choices: [{ index: 0, delta: change }] });
const TOOL_CALL = { index: 0, id: "c1", type: "function", function: { name: "search", arguments: '{"query":"Peru"}' } };

function completion(type: string, text: string): string {
  if (type === "anthropic") {
    const content = [
      { type: "text", text },
      { type: "tool_use", id: "c1", name: "search", input: { query: "Peru" } },
    ];
    return JSON.stringify({ type: "message", content, usage: { input_tokens: 7, output_tokens: 3 } });
  }
  const message = { role: "assistant", content: text, tool_calls: [TOOL_CALL] };
  return JSON.stringify({ error: null, choices: [{ message }], usage: { prompt_tokens: 7, completion_tokens: 3 } });
}

describe.each([...OPENAI_TYPES, "anthropic"] as const)("%s, from a server that doesn't stream", (type) => {
  test.each(["application/json", "text/event-stream"])("a reply labelled %s is used, in one request", async (label) => {
    const server = await answering(`\n ${completion(type, "Lima é")}`, label);

    expect(await replyTo({ type, baseUrl: server.baseUrl }, { tools: [SEARCH] })).toMatchObject({
      text: "Lima é",
      toolCalls: [{ id: "c1", name: "search", arguments: '{"query":"Peru"}' }],
      finishReason: "tool_calls",
      usage: { modelCalls: 1, inputTokens: 7, outputTokens: 3 },
    });
    expect(server.requests).toHaveLength(1);
  });

  test.each([1, 8])("a reply of %i times the bound, and a tool call, is too large", async (times) => {
    const { baseUrl } = await answering(completion(type, "x".repeat(times * MAX_REPLY_BYTES)));

    expect(await call({ type, baseUrl })).toMatchObject({ code: "reply_too_large", interrupted: true });
  });

  test.each([
    ['{"choices": [{"mess', "transient"],
    ['{"status": "ok"}', "refused"],
  ])("the body %s is %s", async (body, outcome) => {
    const { baseUrl } = await answering(body);

    expect(await call({ type, baseUrl })).toMatchObject({ type: outcome, interrupted: true });
  });
});

describe.each(OPENAI_TYPES)("%s, without a finish reason", (type) => {
  test.each([
    [{ content: "Lima" }, { text: "Lima", finishReason: "stop" }],
    [{ tool_calls: [TOOL_CALL] }, { toolCalls: [{ name: "search" }], finishReason: "tool_calls" }],
  ])("%j and then [DONE] is a reply", async (change, reply) => {
    const { baseUrl } = await answering(`${delta(change)}data: [DONE]\n\n`);

    expect(await replyTo({ type, baseUrl })).toMatchObject(reply);
  });

  test.each([delta({ content: "\ndata: [DONE]\n\n" }), `${delta({})}data: [DONE]\n\n`])("%j is none", async (body) => {
    const { baseUrl } = await answering(body);

    expect(await call({ type, baseUrl })).toMatchObject({ type: "transient", interrupted: true });
  });
});

const ERRORS = [
  [{ code: 400 }, { type: "refused", code: "provider_refused" }],
  [{ type: "invalid_request_error" }, { type: "refused", code: "provider_refused" }],
  [{ type: "authentication_error" }, { type: "blocked", code: "bad_credentials" }],
  [{ type: "insufficient_quota" }, { type: "blocked", code: "quota_spent" }],
  [{ type: "invalid_request_error", code: "rate_limit_exceeded" }, { type: "transient" }],
  [{ code: 502 }, { type: "transient" }],
  [{}, { type: "transient" }],
] as const;

const quoted = { message: expect.stringContaining(": Not so.") };

describe.each(TYPES)("%s", (type) => {
  test.each(ERRORS)("a 200 whose body is the error %j is %j, and quoted", async (labels, outcome) => {
    const { baseUrl } = await answering(JSON.stringify({ error: { ...labels, message: "Not so." } }));

    expect(await call({ type, baseUrl, apiKey: "sk-12345" })).toEqual({ ...outcome, ...quoted });
  });
});

describe.each(OPENAI_TYPES)("%s", (type) => {
  test.each(ERRORS)("the error %j in a stream is %j, before text or after", async (labels, outcome) => {
    for (const before of ["", delta({ content: "Li" })]) {
      const { baseUrl } = await answering(
        `${before}${sse({ error: { ...labels, message: "Not so." } })}data: [DONE]\n\n`,
      );

      expect(await call({ type, baseUrl })).toMatchObject({ ...outcome, ...quoted });
    }
  });
});

test.each(["", sse({ type: "message_start", message: { usage: { input_tokens: 1 } } })])(
  "Anthropic's invalid_request_error after %j is refused",
  async (before) => {
    const error = sse({ type: "error", error: { type: "invalid_request_error", message: "Not so." } });
    const { baseUrl } = await answering(before + error);

    expect(await call({ type: "anthropic", baseUrl })).toMatchObject({ type: "refused", ...quoted });
  },
);

test("Bedrock's validationException in a stream is refused", async () => {
  const { baseUrl } = await answering(frame("exception", "validationException", { message: "Not so." }));

  expect(await call({ type: "bedrock", baseUrl, apiKey: "sk-12345" })).toMatchObject({ type: "refused", ...quoted });
});

describe.each(OPENAI_TYPES)("%s, from a server that strays from OpenAI's format", (type) => {
  const usage = { prompt_tokens: 7, completion_tokens: 3 };
  const text = delta({ content: "Lima" });
  const stop = sse({ choices: [{ delta: {}, finish_reason: "stop" }] });
  const end = `${stop}${sse({ choices: [], usage })}`;

  test.each([
    ["null choices beside the usage", text + stop + sse({ choices: null, usage })],
    ["no choices beside the usage", text + stop + sse({ usage })],
    ["usage under x_groq", text + sse({ choices: [{ finish_reason: "stop" }], x_groq: { usage } })],
    ["usage inside the choice", text + sse({ choices: [{ finish_reason: "stop", usage }] })],
    ["a null error", sse({ error: null, choices: [{ delta: { content: "Lima" } }] }) + end],
    ["another role", delta({ role: "model", content: "Lima" }) + end],
    [
      "an id and a time of other types",
      sse({ id: 1, created: "now", choices: [{ delta: { content: "Lima" } }] }) + end,
    ],
    ["comments, empty events and CRLF", `: wait\n\ndata:\n\n${text}${end}`.replaceAll("\n", "\r\n")],
    ["no blank line after the last event", (text + end).trimEnd()],
    ["more after [DONE]", `${text}${end}data: [DONE]\n\ndata: oops\n\n`],
  ])("a stream with %s is a reply, with its usage", async (_, body) => {
    const { baseUrl } = await answering(body);

    expect(await call({ type, baseUrl })).toMatchObject({
      text: "Lima",
      finishReason: "stop",
      usage: { inputTokens: 7, outputTokens: 3 },
    });
  });

  test("a tool call whose id comes before its function is read", async () => {
    const parts = [
      { index: 0, id: "c1" },
      { index: 0, function: TOOL_CALL.function },
    ];
    const { baseUrl } = await answering(parts.map((part) => delta({ tool_calls: [part] })).join("") + end);

    expect(await call({ type, baseUrl })).toMatchObject({ toolCalls: [{ id: "c1", ...TOOL_CALL.function }] });
  });

  test.each([
    ["an empty finish reason", sse({ choices: [{ delta: { content: "Li" }, finish_reason: "" }] })],
    ["an error inside the choice", `${text}${sse({ choices: [{ error: { code: 502, message: "Lost" } }] })}${end}`],
    ["an error as an object of its own", `${text}${sse({ object: "error", message: "Lost", code: 500 })}${end}`],
    ["an error in a field of its own", `${text}error: {"code":500,"message":"Lost"}\n\ndata: [DONE]\n\n`],
    ["an event that is no JSON", `${text}data: {"cho\n\n${end}`],
    ...["error", "network_error", "abort", "insufficient_system_resource"].map((finish_reason) => [
      `the finish reason ${finish_reason}`,
      `${text}${sse({ choices: [{ finish_reason }] })}data: [DONE]\n\n`,
    ]),
  ])("half a sentence and then %s is no answer, and may be tried again", async (_, body) => {
    const { baseUrl } = await answering(body);

    expect(await call({ type, baseUrl })).toMatchObject({ type: "transient", interrupted: true });
  });
});

test("a tool call that Gemini couldn't read is no answer, and may be tried again", async () => {
  const { baseUrl } = await answering(sse({ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }));

  expect(await call({ type: "gemini", baseUrl })).toMatchObject({ type: "transient", interrupted: true });
});

test("a reply that Gemini offers to continue is cut off, and no more is bought", async () => {
  const candidate = { content: { parts: [{ text: "Li" }] }, finishReason: "CONTINUATION", continuationToken: "more" };
  const { baseUrl, requests } = await answering(sse({ candidates: [candidate] }));

  expect(await call({ type: "gemini", baseUrl })).toMatchObject({ text: "Li", finishReason: "length" });
  expect(requests).toHaveLength(1);
});

test("llama.cpp's Responses stream is read, though it has no output_index and its tool call has no id", async () => {
  const message = { type: "message", id: "msg_1", role: "assistant" };
  const search = { type: "function_call", call_id: "fc_1", name: "search" };
  const events = [
    { type: "response.created", response: { id: "resp_1", status: "in_progress" } },
    { type: "response.output_item.added", item: message },
    { type: "response.output_text.delta", item_id: "msg_1", delta: "Lima" },
    { type: "response.output_item.added", item: { ...search, arguments: "", status: "in_progress" } },
    { type: "response.function_call_arguments.delta", item_id: "fc_1", delta: '{"query":"Peru"}' },
    { type: "response.output_item.done", item: message },
    { type: "response.output_item.done", item: { ...search, arguments: '{"query":"Peru"}', status: "completed" } },
    { type: "response.completed", response: { usage: { input_tokens: 7, output_tokens: 3 } } },
  ];
  const { baseUrl } = await answering(events.map((event) => sse(event)).join(""));

  expect(await replyTo({ type: "openai", api: "responses", baseUrl }, { tools: [SEARCH] })).toMatchObject({
    text: "Lima",
    toolCalls: [{ id: "fc_1", name: "search", arguments: '{"query":"Peru"}' }],
    usage: { inputTokens: 7, outputTokens: 3 },
  });
});

test.each([
  [
    { type: "content_block_delta", delta: 1 },
    { type: "refused", message: expect.stringContaining("format: check") },
  ],
  [{ error: "Overloaded" }, { type: "transient", message: expect.stringContaining("Overloaded") }],
])("the event %j, which isn't in the API's format, is %j", async (event, outcome) => {
  const { baseUrl } = await answering(
    sse({ type: "message_start", message: { usage: { input_tokens: 1 } } }) + sse(event),
  );

  expect(await call({ type: "anthropic", baseUrl })).toMatchObject(outcome);
});

test("a response that is called complete, but has used every token, was cut off", async () => {
  const fake = await fakeSaying({ text: "The capital", usage: { input: 9, output: 5 } });

  expect(await call(fake.connection("responses"), { settings: { maxTokens: 5 } })).toMatchObject({
    finishReason: "length",
  });
});

test.each([
  [38, [expect.stringContaining("may have dropped a call")]],
  [2, undefined],
])("an empty reply of %i tokens, with tools on offer, has the caveats %j", async (output, caveats) => {
  const fake = await fakeSaying({ text: "", usage: { input: 9, output } });

  expect((await replyTo(fake.connection(), { tools: [SEARCH] })).caveats).toEqual(caveats);
});
