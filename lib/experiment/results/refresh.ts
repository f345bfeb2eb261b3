import pMap from "p-map";
import type { Storage } from "../../platform/platform.ts";
import type { ExperimentRecord } from "../../store/experiments.ts";
import { readExternal } from "../../store/external-results.ts";
import { getResults, listResults, type ResultRecord, replicatePosition } from "../../store/results.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { getSweepRecord, isSweepActive } from "../../store/sweeps.ts";
import { type Measure, measuresOf } from "../design/metrics.ts";
import { readPlan } from "../plan.ts";
import { changedPositions, markOf, START, sweepsSince } from "./changes.ts";
import { type Means, measureRecords } from "./measure.ts";
import { putExternal, putRecord, unmeasuredPositions } from "./rows.ts";

/** How many results are in memory at once. Their scripts share a thread, which is slow to start. */
const BATCH = 1000;
const KEYS_PER_READ = 100;

/** A copy of the snapshot, or an empty one, marked as of now and with every change up to now listed as due. */
export async function reopen(storage: Storage, experiment: ExperimentRecord, stored?: Snapshot): Promise<Snapshot> {
  const sweeps = await sweepsSince(storage, experiment, stored?.mark ?? START);
  if (!sweeps) return reopen(storage, experiment);
  if (!stored) return { mark: markOf(experiment, sweeps, 0), scanned: "", due: [], rows: new Map() };
  return {
    mark: markOf(experiment, sweeps, stored.mark.external),
    scanned: stored.scanned,
    due: [...new Set([...stored.due, ...(await changedPositions(storage, sweeps, stored.mark))])],
    rows: new Map(stored.rows),
  };
}

/**
 * Brings a reopened snapshot up to date. It may be saved or given up wherever this yields, and what it yields says whether
 * to save it at once. Rows come before values, so that a slow metric doesn't hold up the request that corrects it.
 */
export async function* refresh(
  storage: Storage,
  experiment: ExperimentRecord,
  snapshot: Snapshot,
  means: Means,
): AsyncGenerator<{ isWorthSaving: boolean }> {
  const { name } = experiment;
  const { rows } = snapshot;
  const isLarge = snapshot.scanned !== undefined || snapshot.due.length > BATCH;
  if (snapshot.scanned !== undefined) {
    for await (const record of listResults(storage, name, snapshot.scanned)) {
      putRecord(rows, record);
      snapshot.scanned = replicatePosition(record);
      yield { isWorthSaving: false };
    }
    snapshot.scanned = undefined;
  }
  while (snapshot.due.length > 0) {
    for (const record of await readAll(storage, name, snapshot.due.splice(-BATCH))) putRecord(rows, record);
    yield { isWorthSaving: false };
  }
  for await (const batch of readExternal(storage, name, snapshot.mark.external)) {
    putExternal(rows, batch.rows);
    snapshot.mark.external = batch.length;
    yield { isWorthSaving: false };
  }

  const measures = await wantedMeasures(storage, experiment);
  const lacking = unmeasuredPositions(rows, measures);
  if (lacking.length > 0) yield { isWorthSaving: isLarge };
  for (const batch of batchesOf(lacking, BATCH)) {
    await measureRecords(storage, rows, await readAll(storage, name, batch), measures, means);
    yield { isWorthSaving: false };
  }
}

async function readAll(storage: Storage, name: string, positions: string[]): Promise<ResultRecord[]> {
  return (await pMap(batchesOf(positions, KEYS_PER_READ), (batch) => getResults(storage, name, batch))).flat();
}

function batchesOf(positions: string[], size: number): string[][] {
  const length = Math.ceil(positions.length / size);
  return Array.from({ length }, (_, index) => positions.slice(index * size, (index + 1) * size));
}

/** A sweep keeps the plan that it began with, and may read scores under it to decide whether to stop. */
async function wantedMeasures(storage: Storage, experiment: ExperimentRecord): Promise<Measure[]> {
  const sweep = experiment.sweep === undefined ? undefined : await getSweepRecord(storage, experiment.sweep);
  const plans = [experiment.plan, ...(sweep && isSweepActive(sweep) ? [sweep.plan] : [])];
  const read = await Promise.all(plans.map((plan) => readPlan(storage, plan)));
  const all = read.flatMap((plan) => measuresOf(plan.experiment));
  return [...new Map(all.map((each) => [each.key, each])).values()];
}
