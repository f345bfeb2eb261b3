import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { bodySchema, isDelta } from "./body.ts";
import { deleteJobsOf } from "./jobs.ts";
import { FOLDERS, INDEXES, KEYS, PARTITIONS } from "./layout.ts";
import { deleteParkRecord, listParkIdsOfBacklog } from "./parks.ts";
import { actorSchema, type Edit, formatSchema, namedRecords, readIndexed } from "./record.ts";

/** A backlog's current state. It points at immutable documents, so one write changes files, board and ledger together. */
const backlogRecordSchema = z.object({
  format: formatSchema,
  name: z.string(),
  definition: bodySchema,
  tree: bodySchema,
  board: bodySchema,
  ledger: bodySchema,
  /** The newest commit. */
  commit: z.string().optional(),
  /** The run that has it locked, and the story that this run last started. */
  holder: z.object({ runId: z.string(), story: z.string().optional() }).optional(),
  /** Parks that still have to be opened. */
  outbox: bodySchema.optional(),
  createdAt: z.string(),
  updatedAt: z.string(),
  updatedBy: actorSchema,
  deletedAt: z.string().optional(),
});
export type BacklogRecord = z.infer<typeof backlogRecordSchema>;

const BACKLOG_KIND = "backlog";

const backlogs = namedRecords(KEYS.backlog, backlogRecordSchema);
export const getBacklogRecord = backlogs.get;
export const listBacklogRecords = backlogs.list;

export function changeBacklogRecord(
  storage: Storage,
  name: string,
  edit: Edit<BacklogRecord>,
): Promise<BacklogRecord | undefined> {
  return backlogs.change(storage, name, async (current) => {
    const backlog = await edit(current);
    if (!backlog) return undefined;
    const unsettled = backlog.outbox || backlog.deletedAt ? BACKLOG_KIND : undefined;
    const format = [backlog.definition, backlog.tree, backlog.board, backlog.ledger].some(isDelta) ? 2 : backlog.format;
    return { ...backlog, format, created: `${backlog.createdAt}#${name}`, unsettled };
  });
}

export function listUnsettledBacklogs({ table }: Storage): AsyncGenerator<BacklogRecord> {
  return readIndexed(table, { ordering: INDEXES.unsettled, partition: BACKLOG_KIND }, 100, backlogRecordSchema);
}

/** The backlog's own record goes last: while it exists, housekeeping can finish an interrupted deletion. */
export async function deleteBacklogRecords(storage: Storage, name: string): Promise<void> {
  for await (const id of listParkIdsOfBacklog(storage, name)) await deleteParkRecord(storage, id);
  await deleteJobsOf(storage, { backlog: name });
  await storage.table.deletePartition(PARTITIONS.backlog(name));
  await storage.blobs.deleteFolder(FOLDERS.backlog(name));
  await storage.table.delete(KEYS.backlog(name));
}
