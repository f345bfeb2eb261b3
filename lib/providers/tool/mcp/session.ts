import type { PriorDiscovery } from "@modelcontextprotocol/client";
import { secretsOf, withCredentials } from "../../model/redaction.ts";
import type { HttpMcpConnection } from "../connection.ts";
import { CLEANUP_MS, type HttpClient, LEGACY, withClient } from "./client.ts";
import { classifyError } from "./failure.ts";
import { tokensOf } from "./oauth.ts";
import type { McpServer, McpSession } from "./server.ts";

export function httpServer(connection: HttpMcpConnection): McpServer {
  return {
    secrets: () => withCredentials(secretsOf(connection), tokensOf(connection)),
    open: (deadline) => openSession(connection, deadline),
    within: (session, deadline, work) => inSession(connection, session, deadline, work),
    end: (session) => endSession(connection, session),
  };
}

/** Asks for the 2026 protocol first. An older server may answer that in any way at all, and then gets `initialize`. */
async function openSession(connection: HttpMcpConnection, deadline: AbortSignal): Promise<McpSession> {
  try {
    return await handshake(connection, undefined, deadline);
  } catch (error) {
    const { failure, status } = classifyError(error);
    if (deadline.aborted || failure.type === "blocked" || status === 429) throw error;
    // A 2026 server that was briefly down rejects `initialize`, so report the first, transient, error.
    return handshake(connection, LEGACY, deadline).catch((second: unknown) =>
      Promise.reject(failure.type === "transient" && classifyError(second).failure.type === "refused" ? error : second),
    );
  }
}

async function handshake(
  connection: HttpMcpConnection,
  prior: PriorDiscovery | undefined,
  deadline: AbortSignal,
): Promise<McpSession> {
  let negotiated: (() => McpSession) | undefined;
  try {
    return await withClient(connection, undefined, deadline, async ({ client, transport, options }) => {
      negotiated = () => ({ id: transport.sessionId ?? "", version: transport.protocolVersion ?? "" });
      await client.connect(transport, { ...options, prior });
      return { ...negotiated(), discover: client.getDiscoverResult() };
    });
  } catch (error) {
    // The server may have begun a session before the handshake failed.
    if (negotiated) await endSession(connection, negotiated());
    throw error;
  }
}

/** Joining sends nothing. */
function inSession<T>(
  connection: HttpMcpConnection,
  session: McpSession,
  deadline: AbortSignal,
  work: (mcp: HttpClient) => Promise<T>,
): Promise<T> {
  const prior: PriorDiscovery = session.discover ? { kind: "modern", discover: session.discover } : LEGACY;
  return withClient(connection, session, deadline, async (mcp) => {
    await mcp.client.connect(mcp.transport, { ...mcp.options, prior });
    return work(mcp);
  });
}

async function endSession(connection: HttpMcpConnection, session: McpSession): Promise<void> {
  if (session.id === "") return;
  const deadline = AbortSignal.timeout(CLEANUP_MS);
  await inSession(connection, session, deadline, ({ transport }) => transport.terminateSession()).catch(() => {});
}
