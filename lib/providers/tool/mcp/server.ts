import type { Client, DiscoverResult, RequestOptions } from "@modelcontextprotocol/client";
import type { Secrets } from "../../model/redaction.ts";

/** The result of a handshake. Over HTTP, any process can make calls in the session with it. */
export type McpSession = {
  /** Empty if the server keeps no sessions. */
  id: string;
  version: string;
  /** Only from a server of the 2026 protocol, which has no sessions. */
  discover?: DiscoverResult;
};

/** Pass `options` with every request. */
export type McpClient = { client: Client; options: RequestOptions };

export type Work<T> = (mcp: McpClient) => Promise<T>;

/** An MCP server, over HTTP or as a program on this machine. */
export interface McpServer {
  /** Ask after a request, which may have brought a new token. */
  secrets(): Secrets;
  open(deadline: AbortSignal): Promise<McpSession>;
  /** Gives `work` a client in the session, which outlives the work. */
  within<T>(session: McpSession, deadline: AbortSignal, work: Work<T>): Promise<T>;
  /** Never fails: a session that misses this expires. */
  end(session: McpSession): Promise<void>;
}
