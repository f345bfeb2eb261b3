import type { Storage } from "../platform/platform.ts";
import type { ExperimentRecord } from "../store/experiments.ts";
import { sha256 } from "../store/hash.ts";
import { getSweepRecord, type SweepRecord } from "../store/sweeps.ts";
import { type Plan, readPlan } from "./plan.ts";
import { USUAL_ALPHA } from "./stats/distributions.ts";

// A block is a case with all its replicates or, without cases, a replicate. Looks count the design's blocks, and not
// a sweep's, so sweeping again repeats the same looks at the same data, and gains no new chance of a false finding.

/** Returns a function that gives a block's place, in an order that is random but the same for every sweep of the design. */
export function blockFinder({ experiment, cells, cases }: Plan): (caseIndex: number, replicate: number) => number {
  if (!experiment.cases) return (_, replicate) => replicate - 1;
  // An edit draws a new order, or the cases that it was made to mend would be the first to test it.
  const seed = sha256(
    cells
      .map(({ fingerprint }) => fingerprint)
      .sort()
      .join(),
  );
  const drawn = cases.map(({ hash }, index) => ({ index, draw: sha256(`${seed} ${hash}`) }));
  const places = new Map(drawn.sort((a, b) => (a.draw < b.draw ? -1 : 1)).map(({ index }, place) => [index, place]));
  return (caseIndex) => places.get(caseIndex) ?? 0;
}

/**
 * The level at which to report the current results: that of the look which their latest sweep had come to.
 * `stoppedEarly` says that the results are a random sample of the design, which an edit since then would undo.
 */
export async function looksOf(
  storage: Storage,
  experiment: ExperimentRecord,
): Promise<{ alpha: number; stoppedEarly: boolean }> {
  const none = { alpha: USUAL_ALPHA, stoppedEarly: false };
  const sweep = await lastWholeSweep(storage, experiment.sweep);
  if (!sweep?.stop) return none;
  const [swept, current] = await Promise.all([readPlan(storage, sweep.plan), readPlan(storage, experiment.plan)]);
  const measured = new Set(swept.cells.map(({ fingerprint }) => fingerprint));
  const kept = current.cells.filter(({ fingerprint }) => measured.has(fingerprint)).length;
  if (kept === 0) return none;
  const { looks, taken } = sweep.stop;
  const look = sweep.stoppedEarly ? looks[taken - 1] : (looks.find(({ jobs }) => jobs > sweep.next) ?? looks.at(-1));
  const hashesOf = ({ cases }: Plan): string => cases.map(({ hash }) => hash).join();
  const isSameDesign = kept === current.cells.length && hashesOf(swept) === hashesOf(current);
  return { alpha: look?.alpha ?? USUAL_ALPHA, stoppedEarly: isSameDesign && sweep.stoppedEarly === true };
}

const MOST_PASSED_OVER = 50;

/** Passes over sweeps that took no look and ran only a part, or nothing, as they leave the sample what it was. */
async function lastWholeSweep(storage: Storage, latest: string | undefined): Promise<SweepRecord | undefined> {
  for (let [id, passed] = [latest, 0]; id !== undefined && passed <= MOST_PASSED_OVER; passed++) {
    const sweep = await getSweepRecord(storage, id);
    if (!sweep || (sweep.total > 0 && (sweep.stop || !sweep.isPartial))) return sweep;
    id = sweep.previous;
  }
  return undefined;
}
