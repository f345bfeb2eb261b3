import { deleteRun } from "../engine/run/deletion.ts";
import type { RunPlatform } from "../engine/run/kind.ts";
import { TIMEOUT_SECONDS } from "../platform/functions.ts";
import { reconcileEach } from "../platform/reconcile.ts";
import {
  type BacklogRecord,
  changeBacklogRecord,
  deleteBacklogRecords,
  listUnsettledBacklogs,
} from "../store/backlogs.ts";
import { listRunRecords } from "../store/runs.ts";
import { refuseIfHeld } from "./hold.ts";
import { drainOutbox, orNotFound } from "./record.ts";

async function erase(platform: RunPlatform, name: string): Promise<void> {
  for await (const run of listRunRecords(platform, { backlog: name, pageSize: 25 })) await deleteRun(platform, run.id);
  await deleteBacklogRecords(platform, name);
}

/** Deletes its files, parks and runs too. `deletedAt` is set first, so that nobody sees a half-deleted backlog. */
export async function deleteBacklog(platform: RunPlatform, name: string): Promise<void> {
  await changeBacklogRecord(platform, name, async (current) => {
    if (current?.deletedAt) return undefined;
    const record = orNotFound(name, current);
    await refuseIfHeld(platform, record);
    return { ...record, deletedAt: new Date().toISOString() };
  });
  await erase(platform, name);
}

/** Opens parks that a crash left in an outbox, and finishes deletions once the request that began them is over. */
export function reconcileBacklogs(platform: RunPlatform, hasTime: () => boolean): Promise<void> {
  return reconcileEach(platform, "backlog", listUnsettledBacklogs(platform), hasTime, async (record: BacklogRecord) => {
    if (!record.deletedAt) return drainOutbox(platform, record);
    if (Date.now() - Date.parse(record.deletedAt) > TIMEOUT_SECONDS.api * 1000) await erase(platform, record.name);
  });
}
