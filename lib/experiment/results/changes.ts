import type { Storage } from "../../platform/platform.ts";
import type { ExperimentRecord } from "../../store/experiments.ts";
import { replicatePosition } from "../../store/results.ts";
import type { Mark } from "../../store/snapshots.ts";
import { getSweepRecord, type SweepRecord } from "../../store/sweeps.ts";
import { replicatesOfJobs } from "../sweep/job-list.ts";

// In every release, a run's result is written only while its job is in flight, and jobs begin in the order of their
// list. So the sweeps' own records say which results may have changed, and a writer has no log to keep, or to miss.

export const START: Mark = { open: [], external: 0 };

/** The sweeps that may have written since the mark. Undefined if there are more than `most`, or the mark is unknown. */
export async function sweepsSince(
  storage: Storage,
  experiment: ExperimentRecord,
  mark: Mark,
  most = Infinity,
): Promise<SweepRecord[] | undefined> {
  const sweeps: SweepRecord[] = [];
  for (let id = experiment.sweep; id !== mark.sweep; id = sweeps.at(-1)?.previous) {
    if (id === undefined || sweeps.length === most) return undefined;
    const sweep = await getSweepRecord(storage, id);
    if (!sweep) return mark.sweep === undefined ? sweeps : undefined;
    sweeps.push(sweep);
  }
  const open = await Promise.all(mark.open.map(({ id }) => getSweepRecord(storage, id)));
  return [...sweeps, ...open.filter((sweep) => sweep !== undefined)];
}

/** Take it before reading the results that it is to cover. */
export function markOf({ sweep }: ExperimentRecord, sweeps: SweepRecord[], external: number): Mark {
  const open = sweeps.filter(({ id, inFlight }) => id === sweep || inFlight.length > 0);
  return { sweep, open: open.map(({ id, next, inFlight }) => ({ id, next, inFlight })), external };
}

function jobsSince({ id, next }: SweepRecord, mark: Mark): number[] {
  const { next: first = 0, inFlight = [] } = mark.open.find((sweep) => sweep.id === id) ?? {};
  return [...inFlight, ...Array.from({ length: next - first }, (_, offset) => first + offset)];
}

export function countChanges(sweeps: SweepRecord[], mark: Mark): number {
  return sweeps.reduce((count, sweep) => count + jobsSince(sweep, mark).length, 0);
}

/** The positions of the results that these sweeps may have written since the mark. */
export async function changedPositions(storage: Storage, sweeps: SweepRecord[], mark: Mark): Promise<Set<string>> {
  const positions = new Set<string>();
  for (const sweep of sweeps) {
    const jobs = jobsSince(sweep, mark);
    if (jobs.length === 0) continue;
    for (const replicate of await replicatesOfJobs(storage, sweep, jobs)) positions.add(replicatePosition(replicate));
  }
  return positions;
}
