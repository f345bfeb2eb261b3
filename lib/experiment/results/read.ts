import { NotReadyError } from "../../base/not-ready.ts";
import type { Platform, Storage } from "../../platform/platform.ts";
import { getExperimentRecord } from "../../store/experiments.ts";
import { readExternal } from "../../store/external-results.ts";
import { getResults, listResults, type ResultRecord, type ResultRow, replicatePosition } from "../../store/results.ts";
import { readSnapshot, type Snapshot } from "../../store/snapshots.ts";
import { getUpkeep } from "../../store/upkeep.ts";
import type { Measure } from "../design/metrics.ts";
import { changedPositions, countChanges, sweepsSince } from "./changes.ts";
import { IN_REQUEST } from "./limits.ts";
import { measureRecords } from "./measure.ts";
import { inOrder, putExternal, putRecord, type Rows, unmeasuredPositions } from "./rows.ts";
import { awaitUpkeep } from "./upkeep.ts";

/** How many answers a request holds in memory at once. */
const BATCH = 200;

/** Every result, in order of position. Metric values may be lacking, and no answer is read. */
export async function readResultSummaries(platform: Platform, name: string): Promise<ResultRow[]> {
  return [...(await readRows(platform, name)).values()];
}

/** Every result that was stored before this call, with the values of `measures` if they are given. */
export async function readRows(
  platform: Platform,
  name: string,
  measures?: Measure[],
): Promise<ReadonlyMap<string, ResultRow>> {
  const rows = await readInRequest(platform, name, measures);
  if (rows) return rows;
  // Taken as it is, without later changes, or a running sweep could keep a reader waiting to its end.
  const snapshot = await readSnapshot(platform, (await awaitUpkeep(platform, name))?.snapshot);
  if (snapshot && isWhole(snapshot) && !(measures && unmeasuredPositions(snapshot.rows, measures).length > 0)) {
    return snapshot.rows;
  }
  throw new NotReadyError(`The results of "${name}" are being scored in the background. Ask again in a moment.`);
}

function isWhole({ scanned, due }: Snapshot): boolean {
  return scanned === undefined && due.length === 0;
}

async function readInRequest(storage: Storage, name: string, measures?: Measure[]): Promise<Rows | undefined> {
  const snapshot = await readSnapshot(storage, (await getUpkeep(storage, name))?.snapshot);
  const records = await (snapshot ? changedRecords(storage, name, snapshot) : allRecords(storage, name));
  const external = records && (await externalRows(storage, name, snapshot?.mark.external ?? 0));
  if (!records || !external) return undefined;

  let rows: Rows = snapshot?.rows ?? new Map();
  if (records.length + external.length > 0) {
    const changed = new Map(rows);
    for (const record of records) putRecord(changed, record);
    putExternal(changed, external);
    rows = changed.size > rows.size ? inOrder(changed) : changed;
  }
  if (!measures) return rows;

  const lacking = new Set(unmeasuredPositions(rows, measures));
  if (lacking.size === 0) return rows;
  const atHand = records.filter((record) => lacking.has(replicatePosition(record)));
  if (atHand.length < lacking.size || measures.some(({ metric }) => metric.code !== undefined)) return undefined;
  const signal = AbortSignal.timeout(IN_REQUEST.measuringMs);
  for (let start = 0; start < atHand.length && !signal.aborted; start += BATCH) {
    await measureRecords(storage, rows, atHand.slice(start, start + BATCH), measures, { signal });
  }
  return unmeasuredPositions(rows, measures).length === 0 ? rows : undefined;
}

async function allRecords(storage: Storage, name: string): Promise<ResultRecord[] | undefined> {
  const records: ResultRecord[] = [];
  for await (const record of listResults(storage, name))
    if (records.push(record) > IN_REQUEST.results) return undefined;
  return records;
}

async function changedRecords(storage: Storage, name: string, snapshot: Snapshot): Promise<ResultRecord[] | undefined> {
  const experiment = isWhole(snapshot) ? await getExperimentRecord(storage, name) : undefined;
  const sweeps = experiment && (await sweepsSince(storage, experiment, snapshot.mark, IN_REQUEST.sweeps));
  if (!sweeps || countChanges(sweeps, snapshot.mark) > IN_REQUEST.results) return undefined;
  return getResults(storage, name, [...(await changedPositions(storage, sweeps, snapshot.mark))]);
}

async function externalRows(storage: Storage, name: string, skipped: number): Promise<ResultRow[] | undefined> {
  const all: ResultRow[] = [];
  for await (const { length, rows } of readExternal(storage, name, skipped)) {
    if (all.push(...rows) > IN_REQUEST.results || length - skipped > IN_REQUEST.batches) return undefined;
  }
  return all;
}
