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
import { drainOutbox, found } from "./record.ts";

async function erase(platform: RunPlatform, name: string): Promise<void> {
  for await (const run of listRunRecords(platform, { backlog: name, pageSize: 25 })) await deleteRun(platform, run.id);
  await deleteBacklogRecords(platform, name);
}

/** With its files, parks and runs. The mark comes first, so that nobody sees a backlog that is half gone. */
export async function deleteBacklog(platform: RunPlatform, name: string): Promise<void> {
  await changeBacklogRecord(platform, name, async (now) => {
    if (now?.deletedAt) return undefined;
    const head = found(name, now);
    await refuseIfHeld(platform, head);
    return { ...head, deletedAt: new Date().toISOString() };
  });
  await erase(platform, name);
}

/** Opens parks that a crash left in an outbox, and finishes deletions once the request that began them is over. */
export function reconcileBacklogs(platform: RunPlatform, hasTime: () => boolean): Promise<void> {
  return reconcileEach(platform, "backlog", listUnsettledBacklogs(platform), hasTime, async (head: BacklogRecord) => {
    if (!head.deletedAt) return drainOutbox(platform, head);
    if (Date.now() - Date.parse(head.deletedAt) > TIMEOUT_SECONDS.api * 1000) await erase(platform, head.name);
  });
}
