import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import {
  type CallToolResult,
  createMcpHandler,
  INVALID_PARAMS,
  ProtocolError,
  Server,
  type Tool,
} from "@modelcontextprotocol/server";
import { z } from "zod";

export type McpTool = {
  description?: string;
  /** Without it, any arguments pass through. */
  input?: z.ZodRawShape;
  readOnly?: boolean;
  idempotent?: boolean;
  /** A string is text; an object with a `content` list is the whole result; any other is structured content. */
  run(args: Record<string, unknown>, sessionId?: string): string | object | Promise<string | object>;
};

type McpCall = {
  tool: string;
  arguments: Record<string, unknown>;
  idempotencyKey: unknown;
  meta: object | undefined;
  headers: IncomingHttpHeaders;
  finished: boolean;
  aborted: boolean;
};

export type McpOptions = {
  apiKey?: string;
  /** `modern` is the protocol of 2026, and the default. The others are the two ways to serve that of 2025. */
  style?: "modern" | "stateless" | "stateful";
  pageSize?: number;
};

/** A real MCP server on loopback, built with the official package. */
export async function startMcpServer(tools: Record<string, McpTool>, options: McpOptions = {}) {
  const { apiKey, style = "modern", pageSize = Number.POSITIVE_INFINITY } = options;
  const sessions = new Map<string, NodeStreamableHTTPServerTransport>();
  const modern = createMcpHandler(protocolServer, { legacy: "reject" });

  function protocolServer() {
    const server = new Server({ name: "test-tools", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", ({ params }) => {
      const all = Object.entries(mcp.tools).map(([name, tool]) => definitionOf(name, tool));
      const start = Number(params?.cursor ?? 0);
      const end = start + pageSize;
      return { tools: all.slice(start, end), ...(end < all.length && { nextCursor: String(end) }) };
    });
    server.setRequestHandler("tools/call", async ({ params }, context) => {
      const call: McpCall = {
        tool: params.name,
        arguments: params.arguments ?? {},
        idempotencyKey: params._meta?.["consort/idempotencyKey"],
        meta: params._meta,
        headers: Object.fromEntries(context.http?.req?.headers ?? []),
        finished: false,
        aborted: false,
      };
      mcp.calls.push(call);
      context.mcpReq.signal.addEventListener("abort", () => {
        call.aborted = !call.finished;
      });
      const tool = mcp.tools[params.name];
      if (!tool) throw new ProtocolError(INVALID_PARAMS, `Unknown tool ${params.name}`);
      const result = await resultOf(tool, call.arguments, context.sessionId);
      call.finished = true;
      return result;
    });
    return server;
  }

  async function serveLegacy(request: IncomingMessage, response: ServerResponse) {
    const open = sessions.get(String(request.headers["mcp-session-id"]));
    if (open) return open.handleRequest(request, response);
    if (request.headers["mcp-session-id"]) return void response.writeHead(404).end();
    const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: style === "stateful" ? randomUUID : undefined,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    if (style === "stateless") response.on("close", () => void transport.close());
    await protocolServer().connect(transport);
    return transport.handleRequest(request, response);
  }

  const serve = style === "modern" ? toNodeHandler(modern) : serveLegacy;
  const http = createServer((request, response) => {
    mcp.paths.push(request.url);
    const { authorization } = request.headers;
    if (mcp.failures.length > 0) response.writeHead(mcp.failures.shift()).end();
    else if (apiKey === undefined || authorization === `Bearer ${apiKey}`) void serve(request, response);
    else response.writeHead(401).end(`Not a key of ours: ${authorization}`);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;

  const mcp = {
    url,
    tools,
    calls: [] as McpCall[],
    /** The statuses with which the next requests are answered. */
    failures: [] as number[],
    /** As after a restart. */
    forgetSessions: () => sessions.clear(),
    /** The path and query of every request. */
    paths: [] as string[],
    openSessions: () => sessions.size,
    connection: () => ({ type: "mcp" as const, baseUrl: url, ...(apiKey !== undefined && { apiKey }) }),
    async close() {
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await Promise.all([closed, modern.close(), ...[...sessions.values()].map((session) => session.close())]);
    },
  };
  return mcp;
}

function inputOf({ input }: McpTool) {
  return input ? z.object(input) : z.looseObject({});
}

function definitionOf(name: string, tool: McpTool): Tool {
  return {
    name,
    description: tool.description,
    inputSchema: z.toJSONSchema(inputOf(tool), { io: "input" }) as Tool["inputSchema"],
    annotations: { readOnlyHint: tool.readOnly, idempotentHint: tool.idempotent },
  };
}

async function resultOf(tool: McpTool, args: Record<string, unknown>, sessionId?: string): Promise<CallToolResult> {
  try {
    const value = await tool.run(inputOf(tool).parse(args), sessionId);
    if (typeof value === "string") return { content: [{ type: "text", text: value }] };
    if ("content" in value && Array.isArray(value.content)) return value as CallToolResult;
    return { content: [], structuredContent: value };
  } catch (error) {
    return { content: [{ type: "text", text: error instanceof Error ? error.message : String(error) }], isError: true };
  }
}
