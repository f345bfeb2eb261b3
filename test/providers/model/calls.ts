import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { callModel } from "../../../lib/providers/model/call.ts";
import type { ModelConnection } from "../../../lib/providers/model/connection.ts";
import type { AssistantMessage, Message, ModelRequest } from "../../../lib/providers/model/request.ts";
import { type Reply, startFakeProvider } from "../../support/fake-provider/index.ts";

export const TYPES = ["openai", "openai-compatible", "azure", "anthropic", "bedrock", "gemini"] as const;

/** Each way to speak to a model, for `fake.connection`. */
export const WIRES = [...TYPES, "responses"] as const;

export const SEARCH = {
  name: "search",
  description: "Searches the web",
  inputSchema: { type: "object", properties: { query: { type: "string" } } },
};

export const QUESTION: Message = { role: "user", text: "What is the capital of Peru?" };

/** A question, one call of `search`, and its result. */
export function toolHistory({ name = "search", json = '{"query":"Peru"}', result = "Lima" } = {}): Message[] {
  return [
    QUESTION,
    { role: "assistant", text: "", toolCalls: [{ id: "call_1", name, arguments: json }] },
    { role: "tool", results: [{ id: "call_1", name, text: result, isError: false }] },
  ];
}

export function call(connection: ModelConnection, request: Partial<ModelRequest> = {}, stop = new AbortController()) {
  return callModel(connection, { model: "test-model", messages: [QUESTION], settings: {}, ...request }, stop.signal);
}

export async function replyTo(connection: ModelConnection, request?: Partial<ModelRequest>) {
  const outcome = await call(connection, request);
  if (outcome.type !== "reply") throw new Error(`Expected a reply, got ${JSON.stringify(outcome)}`);
  return outcome;
}

/** A fake that lasts for one test, and always gives this reply. */
export async function fakeSaying(reply: Reply = "ok") {
  const fake = await startFakeProvider(() => reply);
  onTestFinished(() => fake.close());
  return fake;
}

/** The conversation after a reply with tool calls, each of which found "Lima". */
export function answered({ text, toolCalls, replay }: Omit<AssistantMessage, "role">, before = [QUESTION]): Message[] {
  const results = toolCalls.map(({ id, name }) => ({ id, name, text: "Lima", isError: false }));
  return [...before, { role: "assistant", text, toolCalls, replay }, { role: "tool", results }];
}

export const sse = (data: object) => `data: ${JSON.stringify(data)}\n\n`;

/** A server that gives every request these bytes, and keeps the requests' bodies. */
export async function answering(body: string | Uint8Array, contentType = "application/json") {
  const requests: Record<string, unknown>[] = [];
  const baseUrl = await serve(async (request, response) => {
    requests.push(await json(request));
    response.writeHead(200, { "content-type": contentType }).end(body);
  });
  return { baseUrl, requests };
}

/** The URL of a server that lasts for one test, for answers that no provider would give. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${z.object({ port: z.number() }).parse(server.address()).port}`;
}
