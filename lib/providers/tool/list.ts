import { type ToolConnection, timeoutSecondsOf } from "./connection.ts";
import { withDeadline } from "./deadline.ts";
import { declaredTools } from "./lambda.ts";
import type { Listing } from "./offer.ts";

export type { Listing, OfferedTool } from "./offer.ts";

/** With a second to end the session, and a cold start, this fits in the API's 29 s. */
const MAX_LIST_SECONDS = 20;

/** One attempt at a connection's tools. Whatever the server does comes back as a value, free of secrets. */
export async function listTools(connection: ToolConnection, signal: AbortSignal): Promise<Listing> {
  if (signal.aborted) return { type: "aborted" };
  if (connection.type === "lambda") return { type: "tools", tools: declaredTools(connection) };

  const { listMcpTools } = await import("./mcp/list.ts");
  const seconds = Math.min(timeoutSecondsOf(connection), MAX_LIST_SECONDS);
  const listing = await withDeadline(seconds, signal, (deadline) => listMcpTools(connection, deadline));
  return signal.aborted ? { type: "aborted" } : listing;
}
