import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import type { Key } from "../platform/table.ts";
import { KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { changeRecord, type Edit, formatSchema, getRecord, queryRecords } from "./record.ts";

// A turn's session with an MCP server, for the turn's later invocations. Only a server that gives out ids has one.
// A call to an A2A agent is kept in the same way, with its task's id.

const toolSessionSchema = z.object({
  format: formatSchema,
  turn: z.string(),
  connection: z.string(),
  /** The idempotency key of the call to an agent. */
  call: z.string().optional(),
  /** The connection's URL without its query, or `stdio`. The id is sent to no other server. */
  server: z.string(),
  id: z.string(),
  version: z.string(),
  /** The reply whose tool calls found that the previous session had expired. */
  replacedAt: z.number().optional(),
  /** The record stays, so that a resumed turn can tell its model that the state is gone. */
  ended: z.boolean().optional(),
});
export type ToolSessionRecord = z.infer<typeof toolSessionSchema>;

type SessionId = Pick<ToolSessionRecord, "turn" | "connection" | "call">;

function keyOf(runId: string, { turn, connection, call }: SessionId): Key {
  return KEYS.toolSession(runId, turn, call === undefined ? connection : `${connection}#${call}`);
}

export function getToolSession(
  { table }: Storage,
  runId: string,
  session: SessionId,
): Promise<ToolSessionRecord | undefined> {
  return getRecord(table, keyOf(runId, session), toolSessionSchema);
}

export function changeToolSession(
  { table }: Storage,
  runId: string,
  session: SessionId,
  edit: Edit<ToolSessionRecord>,
): Promise<ToolSessionRecord | undefined> {
  return changeRecord(table, keyOf(runId, session), toolSessionSchema, edit);
}

/** One turn's, or the whole run's. */
export function listToolSessions({ table }: Storage, runId: string, turn?: string): AsyncGenerator<ToolSessionRecord> {
  const prefix = turn === undefined ? PREFIXES.toolSessions : PREFIXES.toolSessionsOf(turn);
  return queryRecords(table, { partition: PARTITIONS.run(runId), prefix }, toolSessionSchema);
}
