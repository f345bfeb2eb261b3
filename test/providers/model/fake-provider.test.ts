import { expect, test } from "vitest";
import { signatureOf } from "../../support/fake-provider/rules.ts";
import { fakeSaying } from "./calls.ts";

const user = (...content: object[]) => ({ role: "user", content });
const assistant = (...content: object[]) => ({ role: "assistant", content });
const tools = (name: string) => ({ tools: [{ toolSpec: { name, inputSchema: { json: {} } } }] });
const toolUse = (input: unknown = {}) => ({ toolUse: { toolUseId: "a", name: "search", input } });
const toolResult = (text: string) => ({ toolResult: { toolUseId: "a", content: [{ text }] } });
const thought = (text: string) => ({ reasoningContent: { reasoningText: { text, signature: signatureOf("Hmm.") } } });

const HI = { text: "Hi" };
const LEGAL = {
  system: [HI],
  messages: [user(HI), assistant(thought("Hmm."), toolUse()), user(toolResult("Lima"))],
  toolConfig: tools("search"),
};

async function bedrock() {
  const fake = await fakeSaying({ reasoning: "Hmm.", toolCalls: [{ id: "a", name: "search", arguments: {} }] });
  return (body: object) =>
    fetch(`${fake.url}/model/m/converse-stream`, {
      method: "POST",
      headers: { authorization: `Bearer ${fake.apiKey}` },
      body: JSON.stringify(body),
    });
}

test.each([
  ["a blank system", { system: [{ text: "" }] }, "blank"],
  ["a blank text block", { messages: [user({ text: " " })] }, "blank"],
  ["a message without content", { messages: [user()] }, "blank"],
  ["a blank tool result", { messages: LEGAL.messages.with(2, user(toolResult(""))) }, "blank"],
  ["an assistant who speaks first", { messages: [assistant(HI), user(HI)] }, "start with a user"],
  ["roles that don't alternate", { messages: [user(HI), user(HI)] }, "alternate"],
  ["a tool call without its result", { messages: LEGAL.messages.with(2, user(HI)) }, "has no result"],
  ["a result without its call", { messages: [user(toolResult("Lima"))] }, "has no call"],
  ["tool history without toolConfig", { toolConfig: undefined }, "toolConfig"],
  ["a tool name with a dot", { toolConfig: tools("a.b") }, "must match"],
  ["a tool name of 65 characters", { toolConfig: tools("a".repeat(65)) }, "must match"],
  ["tool input that is no object", { messages: LEGAL.messages.with(1, assistant(toolUse("{"))) }, "JSON object"],
  ["altered reasoning", { messages: LEGAL.messages.with(1, assistant(thought("Hmm"), toolUse())) }, "signature"],
  ["reasoning under other tools", { toolConfig: tools("finish") }, "different conversation"],
  ["half a surrogate pair", { messages: [user({ text: "\ud83d" })] }, "surrogate"],
  ["dropped reasoning", { messages: LEGAL.messages.with(1, assistant(toolUse())) }, "reasoning block"],
])("the fake Bedrock refuses %s", async (_, change, words) => {
  const send = await bedrock();
  expect((await send(LEGAL)).status).toBe(200);

  const response = await send({ ...LEGAL, ...change });

  expect([response.status, response.headers.get("x-amzn-errortype")]).toEqual([400, "ValidationException"]);
  expect(await response.text()).toContain(words);
});

test.each([
  ["/v1/chat/completions", { tool_calls: [{ id: "a", function: { name: "search", arguments: "{}" } }] }],
  ["/v1/messages", { content: [{ type: "tool_use", id: "a", name: "search", input: {} }] }],
])("the fake's %s refuses a tool call without its result", async (path, calling) => {
  const fake = await fakeSaying();
  const messages = [
    { role: "user", content: "Hi" },
    { role: "assistant", ...calling },
  ];

  const response = await fetch(fake.url + path, {
    method: "POST",
    headers: { authorization: `Bearer ${fake.apiKey}`, "x-api-key": fake.apiKey },
    body: JSON.stringify({ model: "m", stream: true, max_tokens: 9, messages }),
  });

  expect(response.status).toBe(400);
  expect(await response.text()).toContain("has no result");
});
