import { LLMock } from "@copilotkit/aimock";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { call, QUESTION, replyTo, SEARCH, WIRES } from "./calls.ts";

// Someone else's reading of the wire formats, so that a mistake shared by our client and our fake still shows.
const mock = new LLMock({ host: "127.0.0.1", port: 0 });

beforeAll(async () => {
  mock.on(
    { toolName: "search", hasToolResult: false },
    { toolCalls: [{ name: "search", arguments: { query: "Perú" } }] },
  );
  mock.onMessage("capital of Peru", { content: "It is Lima, in Perú." });
  await mock.start();
});

afterAll(() => mock.stop());

describe.each(WIRES)("%s", (type) => {
  const connection = () => ({
    ...(type === "responses" ? { type: "openai", api: type } : { type }),
    baseUrl: /openai|responses/.test(type) ? `${mock.url}/v1` : mock.url,
    apiKey: "aimock-key",
  });

  test("a text reply is read", async () => {
    expect(await call(connection(), { system: "Be brief." })).toMatchObject({
      text: "It is Lima, in Perú.",
      finishReason: "stop",
    });
  });

  test("a tool call is read, and its result leads to the answer", async () => {
    const { text, toolCalls } = await replyTo(connection(), { tools: [SEARCH] });
    const results = toolCalls.map(({ id, name }) => ({ id, name, text: "Lima", isError: false }));

    const answer = await call(connection(), {
      tools: [SEARCH],
      messages: [QUESTION, { role: "assistant", text, toolCalls }, { role: "tool", results }],
    });

    expect(toolCalls).toMatchObject([{ name: "search", arguments: '{"query":"Perú"}' }]);
    expect(answer).toMatchObject({ text: "It is Lima, in Perú." });
  });

  test("throttling is transient", async () => {
    mock.nextRequestError(429, { message: "Slow down." });

    expect(await call(connection())).toMatchObject({
      type: "transient",
      message: expect.stringContaining("Slow down."),
    });
  });
});
