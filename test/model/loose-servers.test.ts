import { describe, expect, test } from "vitest";
import { MAX_REPLY_BYTES } from "../../lib/model/stream.ts";
import { frame } from "../support/fake-provider/bedrock.ts";
import { call, replyTo, SEARCH, serve, TYPES } from "./calls.ts";

const OPENAI_TYPES = ["openai", "openai-compatible", "azure"] as const;

const sse = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
const delta = (change: object) => sse({ choices: [{ index: 0, delta: change }] });
const TOOL_CALL = { index: 0, id: "c1", type: "function", function: { name: "search", arguments: '{"query":"Peru"}' } };

async function answering(body: string | Uint8Array, contentType = "application/json") {
  const server = { baseUrl: "", requests: 0 };
  server.baseUrl = await serve((request, response) => {
    server.requests++;
    request.resume().on("end", () => response.writeHead(200, { "content-type": contentType }).end(body));
  });
  return server;
}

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
    expect(server.requests).toBe(1);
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
