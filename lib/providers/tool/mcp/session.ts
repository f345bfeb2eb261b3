import type { DiscoverResult, PriorDiscovery } from "@modelcontextprotocol/client";
import type { McpConnection } from "../connection.ts";
import { CLEANUP_MS, type McpClient, withClient } from "./client.ts";
import { classifyError } from "./failure.ts";

/** The result of a handshake. With it, any process can make calls in the session. */
export type McpSession = {
  /** Empty if the server keeps no sessions. */
  id: string;
  version: string;
  /** Only from a server of the 2026 protocol, which has no sessions. */
  discover?: DiscoverResult;
};

const LEGACY: PriorDiscovery = { kind: "legacy" };

/** Asks for the 2026 protocol first. An older server may answer that in any way at all, and then gets `initialize`. */
export async function openSession(connection: McpConnection, deadline: AbortSignal): Promise<McpSession> {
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
  connection: McpConnection,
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

/** Gives `work` a client in the session. Joining sends nothing, and the session outlives the work. */
export function inSession<T>(
  connection: McpConnection,
  session: McpSession,
  deadline: AbortSignal,
  work: (mcp: McpClient) => Promise<T>,
): Promise<T> {
  const prior: PriorDiscovery = session.discover ? { kind: "modern", discover: session.discover } : LEGACY;
  return withClient(connection, session, deadline, async (mcp) => {
    await mcp.client.connect(mcp.transport, { ...mcp.options, prior });
    return work(mcp);
  });
}

/** Never fails: a server that misses this expires the session itself. */
export async function endSession(connection: McpConnection, session: McpSession): Promise<void> {
  if (session.id === "") return;
  const deadline = AbortSignal.timeout(CLEANUP_MS);
  await inSession(connection, session, deadline, ({ transport }) => transport.terminateSession()).catch(() => {});
}

export async function inOwnSession<T>(
  connection: McpConnection,
  deadline: AbortSignal,
  work: (mcp: McpClient) => Promise<T>,
): Promise<T> {
  const session = await openSession(connection, deadline);
  return inSession(connection, session, deadline, work).finally(() => endSession(connection, session));
}
