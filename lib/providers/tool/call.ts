import type { AgentResult, TaskKeeper } from "./a2a/call.ts";
import { type ToolConnection, timeoutSecondsOf } from "./connection.ts";
import { withDeadline } from "./deadline.ts";
import { callLambdaTool } from "./lambda.ts";
import type { McpRequest, SessionKeeper } from "./mcp/call.ts";
import type { McpSession } from "./mcp/server.ts";
import type { ToolPlatform } from "./programs.ts";
import type { ToolOutcome } from "./result.ts";

export type { TaskKeeper } from "./a2a/call.ts";
export type { KeptSession, SessionKeeper } from "./mcp/call.ts";
export type { McpSession } from "./mcp/server.ts";

/** What is kept of a connection between calls. */
export type Keepers = { session?: SessionKeeper; task?: TaskKeeper };

/**
 * Sends one call, once. Whatever goes wrong comes back as an error result for the model to read, free of the
 * connection's secrets. Only `signal` ends a call without a result.
 */
export async function callTool(
  platform: ToolPlatform,
  connection: ToolConnection,
  call: McpRequest,
  signal: AbortSignal,
  keepers: Keepers = {},
): Promise<AgentResult | Extract<ToolOutcome, { type: "aborted" }>> {
  if (signal.aborted) return { type: "aborted" };
  const result = await withDeadline(timeoutSecondsOf(connection), signal, async (deadline): Promise<AgentResult> => {
    if (connection.type === "lambda") return callLambdaTool(platform, connection, call, deadline);
    if (connection.type === "a2a")
      return (await import("./a2a/call.ts")).callAgent(connection, call, deadline, keepers.task);
    const [{ callMcpTool }, { serverOf }] = await Promise.all([import("./mcp/call.ts"), import("./mcp/reach.ts")]);
    return callMcpTool(serverOf(platform, connection), call, deadline, keepers.session);
  });
  // A success that came just before the abort is finished work, and is kept.
  return signal.aborted && (result.isError || result.isUnfinished) ? { type: "aborted" } : result;
}

/** Ends an MCP session, or cancels an agent's task. Never fails. */
export async function endSession(
  platform: ToolPlatform,
  connection: ToolConnection,
  session: McpSession,
): Promise<void> {
  if (connection.type === "a2a") await (await import("./a2a/call.ts")).cancelAgentTask(connection, session.id);
  if (connection.type === "mcp") await (await import("./mcp/reach.ts")).serverOf(platform, connection).end(session);
}
