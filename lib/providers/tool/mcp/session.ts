import type { DiscoverResult, PriorDiscovery } from "@modelcontextprotocol/client";
import type { McpConnection } from "../connection.ts";
import { FAREWELL_MS, type Link, withClient } from "./client.ts";
import { understood } from "./failure.ts";

/** What a handshake settled. With it, any process can make calls in the session. */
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
    return await shakeHands(connection, undefined, deadline);
  } catch (error) {
    const { failure, status } = understood(error);
    if (deadline.aborted || failure.type === "blocked" || status === 429) throw error;
    // A 2026 server that is briefly down would refuse `initialize`, which must not make its fault look final.
    return shakeHands(connection, LEGACY, deadline).catch((second: unknown) =>
      Promise.reject(failure.type === "transient" && understood(second).failure.type === "refused" ? error : second),
    );
  }
}

async function shakeHands(
  connection: McpConnection,
  prior: PriorDiscovery | undefined,
  deadline: AbortSignal,
): Promise<McpSession> {
  let settled: (() => McpSession) | undefined;
  try {
    return await withClient(connection, undefined, deadline, async ({ client, transport, options }) => {
      settled = () => ({ id: transport.sessionId ?? "", version: transport.protocolVersion ?? "" });
      await client.connect(transport, { ...options, prior });
      return { ...settled(), discover: client.getDiscoverResult() };
    });
  } catch (error) {
    // The server may have begun a session before the handshake failed.
    if (settled) await endSession(connection, settled());
    throw error;
  }
}

/** Gives `work` a client in the session. Joining sends nothing, and the session outlives the work. */
export function inSession<T>(
  connection: McpConnection,
  session: McpSession,
  deadline: AbortSignal,
  work: (link: Link) => Promise<T>,
): Promise<T> {
  const prior: PriorDiscovery = session.discover ? { kind: "modern", discover: session.discover } : LEGACY;
  return withClient(connection, session, deadline, async (link) => {
    await link.client.connect(link.transport, { ...link.options, prior });
    return work(link);
  });
}

/** Never fails: a server that misses this expires the session itself. */
export async function endSession(connection: McpConnection, session: McpSession): Promise<void> {
  if (session.id === "") return;
  const deadline = AbortSignal.timeout(FAREWELL_MS);
  await inSession(connection, session, deadline, ({ transport }) => transport.terminateSession()).catch(() => {});
}

/** Opens a session for `work` alone. */
export async function inOwnSession<T>(
  connection: McpConnection,
  deadline: AbortSignal,
  work: (link: Link) => Promise<T>,
): Promise<T> {
  const session = await openSession(connection, deadline);
  return inSession(connection, session, deadline, work).finally(() => endSession(connection, session));
}
