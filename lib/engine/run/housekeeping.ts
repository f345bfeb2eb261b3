import { reconcileEach } from "../../platform/reconcile.ts";
import { isAnyOpen } from "../../store/parks.ts";
import { listRunRecords, listUnsettledRuns, type RunRecord } from "../../store/runs.ts";
import { isActive } from "../turn/watch.ts";
import { deleteRun, eraseRun } from "./deletion.ts";
import { ensureExecution } from "./execution.ts";
import type { RunPlatform } from "./kind.ts";
import { settleRun } from "./settle.ts";
import { summaryOf } from "./summary.ts";

export type Housekeeping = {
  /** Runs that ended longer ago than this are deleted. Without it they are kept for good. */
  retentionDays?: number;
  hasTime(): boolean;
};

const DAY_MS = 24 * 60 * 60 * 1000;

/** Finishes whatever a crash left half done. Each job is idempotent, so what one pass misses the next picks up. */
export async function reconcileRuns(platform: RunPlatform, { retentionDays, hasTime }: Housekeeping): Promise<void> {
  const unsettled = reconcileEach(platform, "run", listUnsettledRuns(platform), hasTime, async (run) => {
    if (run.deleting) return eraseRun(platform, run);
    if (isActive(run)) await ensureExecution(platform, run);
    if (run.outbox || !(isActive(run) || run.summary)) await settleRun(platform, run.id);
  });
  await unsettled.finally(async () => {
    if (retentionDays === undefined) return;
    const expired = expiredRuns(platform, Date.now() - retentionDays * DAY_MS);
    await reconcileEach(platform, "run", expired, hasTime, (run) => deleteRun(platform, run.id));
  });
}

/** A run that is waiting for a person never expires. */
async function* expiredRuns(platform: RunPlatform, cutoff: number): AsyncGenerator<RunRecord> {
  for await (const run of listRunRecords(platform, { oldestFirst: true, pageSize: 25 })) {
    if (Date.parse(run.createdAt) > cutoff) return;
    if (run.status === "paused" || !run.stoppedAt || Date.parse(run.stoppedAt) > cutoff || run.deleting) continue;
    if (!(await isAnyOpen(platform, (await summaryOf(platform, run)).parks ?? []))) yield run;
  }
}
