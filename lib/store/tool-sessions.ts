import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { changeRecord, type Edit, formatSchema, getRecord, queryRecords } from "./record.ts";

// A turn's session with an MCP server, for the turn's later invocations. Only a server that gives out ids has one.

const toolSessionSchema = z.object({
  format: formatSchema,
  turn: z.string(),
  connection: z.string(),
  /** The connection's URL without its query. The id is sent to no other server. */
  server: z.string(),
  id: z.string(),
  version: z.string(),
  /** The reply whose tool calls found that the previous session had expired. */
  replacedAt: z.number().optional(),
  /** The record stays, so that a resumed turn can tell its model that the state is gone. */
  ended: z.boolean().optional(),
});
export type ToolSessionRecord = z.infer<typeof toolSessionSchema>;

type SessionId = Pick<ToolSessionRecord, "turn" | "connection">;

export function getToolSession(
  { table }: Storage,
  runId: string,
  session: SessionId,
): Promise<ToolSessionRecord | undefined> {
  return getRecord(table, KEYS.toolSession(runId, session.turn, session.connection), toolSessionSchema);
}

export function changeToolSession(
  { table }: Storage,
  runId: string,
  session: SessionId,
  edit: Edit<ToolSessionRecord>,
): Promise<ToolSessionRecord | undefined> {
  return changeRecord(table, KEYS.toolSession(runId, session.turn, session.connection), toolSessionSchema, edit);
}

/** One turn's, or the whole run's. */
export function listToolSessions({ table }: Storage, runId: string, turn?: string): AsyncGenerator<ToolSessionRecord> {
  const prefix = turn === undefined ? PREFIXES.toolSessions : PREFIXES.toolSessionsOf(turn);
  return queryRecords(table, { partition: PARTITIONS.run(runId), prefix }, toolSessionSchema);
}
