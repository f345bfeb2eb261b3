import type { Platform } from "../../platform/platform.ts";
import { resolveConnection } from "../../providers/connection/registry.ts";
import { isToolConnection } from "../../providers/connection/schema.ts";
import {
  endSession,
  type KeptSession,
  type McpSession,
  type SessionKeeper,
  type TaskKeeper,
} from "../../providers/tool/call.ts";
import {
  type A2aConnection,
  type McpConnection,
  splitQuery,
  type ToolConnection,
} from "../../providers/tool/connection.ts";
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
  const server = addressOf(connection);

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
    await endSession(platform, connection, session);
    return { session: stored, isReplacement };
  }

  const joining = new Map<string | undefined, Promise<KeptSession>>();
  return (open, lostId) => {
    const joined = joining.get(lostId) ?? join(open, lostId);
    joining.set(lostId, joined);
    return joined;
  };
}

/** Keeps the task that one call to an agent has started. */
export function taskKeeper(
  { platform, run, journal }: TurnContext,
  name: string,
  connection: A2aConnection,
  call: string,
): TaskKeeper {
  const begun = {
    format: formatOf(true),
    turn: journal.turn,
    connection: name,
    call,
    server: addressOf(connection),
    id: "",
    version: "",
  };
  return {
    async begin(): Promise<{ taskId?: string } | undefined> {
      let earlier: ToolSessionRecord | undefined;
      await changeToolSession(platform, run.id, begun, (now) => {
        earlier = now?.server === begun.server ? now : undefined;
        return earlier ? undefined : begun;
      });
      return earlier && { taskId: earlier.id || undefined };
    },
    async keep(id: string, ended: boolean): Promise<void> {
      await changeToolSession(platform, run.id, begun, () => ({ ...begun, id, ended }));
    },
  };
}

function addressOf(connection: ToolConnection): string {
  return connection.type === "lambda" ? "" : splitQuery(connection.baseUrl ?? "stdio").url;
}

/** Ends a turn's sessions and unfinished tasks, or the whole run's. A failure is only logged, as a server expires a session by itself. */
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
  if (typeof connection !== "string" && isToolConnection(connection) && addressOf(connection) === kept.server) {
    await endSession(platform, connection, kept);
  }
  await changeToolSession(platform, runId, kept, (now) => (now?.id === kept.id ? { ...now, ended: true } : undefined));
}
