import { Refusal } from "../../base/refusal.ts";
import { eraseFromExperiment } from "../../experiment/sweep/erasure.ts";
import type { Platform } from "../../platform/platform.ts";
import { deleteParkRecord } from "../../store/parks.ts";
import { changeRunRecord, deleteRunRecords, type RunRecord } from "../../store/runs.ts";
import { publishEvents } from "../event/publish.ts";
import { parkedTurns, parkOfTurn } from "../park/of-turns.ts";
import { pageSummariesByTurn } from "../strategy/turns.ts";
import { isActive } from "../turn/watch.ts";

/** False if there is no such run. The mark comes first, so that nobody sees or resumes a run that is half gone. */
export async function deleteRun(platform: Platform, id: string): Promise<boolean> {
  const marked = await changeRunRecord(platform, id, (run) => {
    if (isActive(run)) throw new Refusal("conflict", `${id} is ${run.status}; cancel it before deleting it`);
    return run.deleting ? undefined : { ...run, deleting: true };
  });
  if (marked) await eraseRun(platform, marked);
  return marked !== undefined;
}

/** A run that a sweep is still working with keeps its mark, and housekeeping comes back to it. */
export async function eraseRun(platform: Platform, run: RunRecord): Promise<void> {
  const { isInUse, judgeRuns } = await eraseFromExperiment(platform, run);
  if (isInUse) return;
  for (const { id } of judgeRuns) await deleteRun(platform, id);

  await publishEvents(platform, run.outbox ?? []);
  // A story's park belongs to its backlog, and outlives the run.
  const turns = run.backlog ? [] : parkedTurns(await pageSummariesByTurn(platform, run.id));
  for (const turn of turns) await deleteParkRecord(platform, parkOfTurn(run, turn));
  await deleteRunRecords(platform, run.id);
}
