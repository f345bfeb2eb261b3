import { type ToolConnection, timeoutSecondsOf } from "./connection.ts";
import { withDeadline } from "./deadline.ts";
import { declaredTools } from "./lambda.ts";
import type { Listing } from "./offer.ts";

export type { Listing, OfferedTool } from "./offer.ts";

/** With a second to end the session, and a cold start, this fits in the API's 29 s. */
const MAX_LIST_SECONDS = 20;

/** Lists a connection's tools, without retrying. Failures are returned as values, with secrets redacted. */
export async function listTools(connection: ToolConnection, signal: AbortSignal): Promise<Listing> {
  if (signal.aborted) return { type: "aborted" };
  if (connection.type === "lambda") return { type: "tools", tools: declaredTools(connection) };

  const { listMcpTools } = await import("./mcp/list.ts");
  const seconds = Math.min(timeoutSecondsOf(connection), MAX_LIST_SECONDS);
  const listing = await withDeadline(seconds, signal, (deadline) => listMcpTools(connection, deadline));
  return signal.aborted ? { type: "aborted" } : listing;
}
