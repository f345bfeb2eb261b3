import type { Platform } from "../platform/platform.ts";
import { deleteRunRecords, listRunRecords, listUnsettledRuns, type RunRecord } from "../store/runs.ts";
import { isActive } from "../turn/watch.ts";
import { deleteRun } from "./control.ts";
import { carryOn } from "./execution.ts";
import { settleRun } from "./summary.ts";

export type Housekeeping = {
  /** Runs that ended longer ago than this are deleted. Without it they are kept for good. */
  retentionDays?: number;
  hasTime(): boolean;
};

const DAY_MS = 24 * 60 * 60 * 1000;

/** Finishes whatever a crash left half done. Each job is idempotent, so what one pass misses the next picks up. */
export async function keepHouse(platform: Platform, { retentionDays, hasTime }: Housekeeping): Promise<void> {
  let failures = 0;
  async function each(runs: AsyncIterable<RunRecord>, job: (run: RunRecord) => Promise<unknown>): Promise<void> {
    for await (const run of runs) {
      if (!hasTime()) return;
      // One run's trouble must not keep the others waiting.
      await job(run).catch((error: unknown) => {
        failures++;
        platform.log.error("Housekeeping failed for a run", { runId: run.id, error: String(error) });
      });
    }
  }

  await each(listUnsettledRuns(platform), async (run) => {
    if (run.deleting) return deleteRunRecords(platform, run.id);
    if (isActive(run)) return carryOn(platform, run);
    return run.summary ?? settleRun(platform, run.id);
  });
  if (retentionDays !== undefined) {
    await each(expiredRuns(platform, Date.now() - retentionDays * DAY_MS), (run) => deleteRun(platform, run.id));
  }
  if (failures > 0) throw new Error(`Housekeeping failed for ${failures} runs`);
}

/** A run that is waiting for a person never expires. */
async function* expiredRuns(platform: Platform, cutoff: number): AsyncGenerator<RunRecord> {
  for await (const run of listRunRecords(platform, { oldestFirst: true, pageSize: 25 })) {
    if (Date.parse(run.createdAt) > cutoff) return;
    const waiting = run.status === "paused" || run.status === "awaiting_operator";
    if (!waiting && run.stoppedAt && Date.parse(run.stoppedAt) <= cutoff) yield run;
  }
}
