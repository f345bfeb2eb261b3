import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { callTool } from "../../../lib/providers/tool/call.ts";
import type { ToolConnection } from "../../../lib/providers/tool/connection.ts";
import { listTools } from "../../../lib/providers/tool/list.ts";
import { startMcpServer } from "../../support/mcp-server.ts";

export const REQUEST = { idempotencyKey: "key-1", runId: "run-1", node: "agent" };
export const never = () => new Promise<never>(() => {});
export const unaborted = () => new AbortController().signal;

const PLATFORM = { toolFunctions: { allowed: [], invoke: never } };

export const list = (connection: ToolConnection, signal = unaborted()) => listTools(PLATFORM, connection, signal);

export function call(connection: ToolConnection, tool: string, args = {}, signal = unaborted()) {
  return callTool(PLATFORM, connection, { ...REQUEST, tool, arguments: args }, signal);
}

export const failure = (pattern: RegExp) => ({ type: "result", isError: true, text: expect.stringMatching(pattern) });

export async function mcpServer(...args: Parameters<typeof startMcpServer>) {
  const mcp = await startMcpServer(...args);
  onTestFinished(mcp.close);
  return mcp;
}

export async function httpServer(handle: (response: ServerResponse, body: string, request: IncomingMessage) => void) {
  const server = createServer(async (request, response) => handle(response, await text(request), request));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

type Exchange = { id: unknown; response: ServerResponse; answer(result: object): void };

/** Shakes hands properly, then lets `handle` answer as no well-made server would. */
export async function faultyServer(handle: (exchange: Exchange) => void, discover?: (exchange: Exchange) => void) {
  const requests: string[] = [];
  const baseUrl = await httpServer((response, body) => {
    const { id, method, params } = JSON.parse(body);
    const answer = (result: object) =>
      void response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    if (method === "initialize") {
      const serverInfo = { name: "faulty", version: "1" };
      answer({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
    } else if (method.startsWith("tools/")) {
      requests.push(method);
      handle({ id, response, answer });
    } else if (method === "server/discover" && discover) discover({ id, response, answer });
    else response.writeHead(id === undefined ? 202 : 400).end();
  });
  return { connection: { type: "mcp" as const, baseUrl }, requests };
}
