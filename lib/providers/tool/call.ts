import type { Platform } from "../../platform/platform.ts";
import { type McpConnection, type ToolConnection, timeoutSecondsOf } from "./connection.ts";
import { withDeadline } from "./deadline.ts";
import { callLambdaTool } from "./lambda.ts";
import type { SessionKeeper } from "./mcp/call.ts";
import type { McpSession } from "./mcp/session.ts";
import type { ToolOutcome, ToolRequest } from "./result.ts";

export type { KeptSession, SessionKeeper } from "./mcp/call.ts";
export type { McpSession } from "./mcp/session.ts";
export type { ToolOutcome, ToolRequest } from "./result.ts";

/**
 * Sends one call, once. Whatever goes wrong comes back as an error result for the model to read, free of the
 * connection's secrets. Only `signal` ends a call without a result.
 */
export async function callTool(
  platform: Pick<Platform, "toolFunctions">,
  connection: ToolConnection,
  call: ToolRequest,
  signal: AbortSignal,
  keeper?: SessionKeeper,
): Promise<ToolOutcome> {
  if (signal.aborted) return { type: "aborted" };
  const result = await withDeadline(timeoutSecondsOf(connection), signal, async (deadline) => {
    if (connection.type === "lambda") return callLambdaTool(platform.toolFunctions, connection, call, deadline);
    const { callMcpTool } = await import("./mcp/call.ts");
    return callMcpTool(connection, call, deadline, keeper);
  });
  // A success that came just before the abort is finished work, and is kept.
  return signal.aborted && result.isError ? { type: "aborted" } : result;
}

export async function endMcpSession(connection: McpConnection, session: McpSession): Promise<void> {
  const { endSession } = await import("./mcp/session.ts");
  await endSession(connection, session);
}
