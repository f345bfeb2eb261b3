import type { Platform } from "../../platform/platform.ts";
import { resolveConnection } from "../../providers/connection/registry.ts";
import { endMcpSession, type KeptSession, type McpSession, type SessionKeeper } from "../../providers/tool/call.ts";
import { type McpConnection, splitQuery } from "../../providers/tool/connection.ts";
import { formatOf } from "../../store/record.ts";
import {
  changeToolSession,
  getToolSession,
  listToolSessions,
  type ToolSessionRecord,
} from "../../store/tool-sessions.ts";
import type { TurnContext } from "./context.ts";

/** Keeps the turn's session with one server, for the calls of one reply. Parallel calls share one. */
export function sessionKeeper(
  { platform, run, journal }: TurnContext,
  name: string,
  connection: McpConnection,
  reply: number,
): SessionKeeper {
  const place = { turn: journal.turn, connection: name };
  const server = splitQuery(connection.baseUrl).url;

  async function join(open: () => Promise<McpSession>, lostId?: string): Promise<KeptSession> {
    const kept = await getToolSession(platform, run.id, place);
    if (kept?.id && kept.id !== lostId && !kept.ended && kept.server === server) {
      return { session: kept, isReplacement: kept.replacedAt === reply };
    }
    const session = await open();
    if (!session.id && !kept?.id) return { session, isReplacement: false };

    const { id, version } = session;
    const opened = { format: formatOf(true), ...place, server, id, version, replacedAt: kept?.id ? reply : undefined };
    const stored = await changeToolSession(platform, run.id, place, (now) =>
      now?.id === kept?.id ? opened : undefined,
    );
    const isReplacement = stored?.replacedAt === reply;
    if (!stored?.id || stored.id === id) return { session, isReplacement };
    // A duplicate task opened one first.
    await endMcpSession(connection, session);
    return { session: stored, isReplacement };
  }

  const joining = new Map<string | undefined, Promise<KeptSession>>();
  return (open, lostId) => {
    const joined = joining.get(lostId) ?? join(open, lostId);
    joining.set(lostId, joined);
    return joined;
  };
}

/** Ends a turn's sessions, or the whole run's. A failure is only logged, as a server expires a session by itself. */
export async function endToolSessions(platform: Platform, runId: string, turn?: string): Promise<void> {
  try {
    const open: ToolSessionRecord[] = [];
    for await (const kept of listToolSessions(platform, runId, turn)) if (kept.id && !kept.ended) open.push(kept);
    await Promise.all(open.map((kept) => end(platform, runId, kept)));
  } catch (error) {
    platform.log.warn("A tool session could not be ended", { runId, turn, error: String(error) });
  }
}

async function end(platform: Platform, runId: string, kept: ToolSessionRecord): Promise<void> {
  const connection = await resolveConnection(platform, kept.connection);
  if (
    typeof connection !== "string" &&
    connection.type === "mcp" &&
    splitQuery(connection.baseUrl).url === kept.server
  ) {
    await endMcpSession(connection, kept);
  }
  await changeToolSession(platform, runId, kept, (now) => (now?.id === kept.id ? { ...now, ended: true } : undefined));
}
