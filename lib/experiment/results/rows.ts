import { measuredOf, type ResultRecord, type ResultRow, replicatePosition } from "../../store/results.ts";
import type { Measure } from "../design/metrics.ts";

/** An experiment's results by position. A row may be shared with a cached snapshot, so it is replaced, never changed. */
export type Rows = Map<string, ResultRow>;

/** A run's result replaces any other. If only its judges' scores have changed, it keeps the values that it had. */
export function putRecord(rows: Rows, record: ResultRecord): void {
  const { fingerprint, caseHash, replicate, cell, levels, runId, sweepId, status, costUsd, judged } = record;
  const position = replicatePosition(record);
  const before = rows.get(position);
  const isSameRun = before?.runId === runId && before.sweepId === sweepId;
  rows.set(position, {
    fingerprint,
    caseHash,
    replicate,
    cell,
    levels,
    case: record.case,
    runId,
    sweepId,
    status,
    costUsd,
    scripted: record.scripted,
    metRemovedEdge: record.metRemovedEdge,
    external: false,
    failedBefore: record.failedBefore ?? 0,
    judged,
    measured: (isSameRun ? before.measured : undefined) ?? measuredOf(record),
  });
}

/** A result measured elsewhere replaces only another such. */
export function putExternal(rows: Rows, batch: ResultRow[]): void {
  for (const row of batch) {
    const position = replicatePosition(row);
    if (rows.get(position)?.external !== false) rows.set(position, row);
  }
}

export function inOrder(rows: Rows): Rows {
  return new Map([...rows].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Whether its answer must be read to give these metrics and the built-in ones. */
function isUnmeasured({ external, measured }: ResultRow, measures: Measure[]): boolean {
  return !external && (!measured || measures.some(({ key }) => measured.values[key] === undefined));
}

export function unmeasuredPositions(rows: Rows, measures: Measure[]): string[] {
  const positions: string[] = [];
  for (const [position, row] of rows) if (isUnmeasured(row, measures)) positions.push(position);
  return positions;
}
