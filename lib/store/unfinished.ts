import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { FORMAT, formatSchema, getRecord, overwriteRecord, queryRecords } from "./record.ts";
import { type Replicate, replicatePosition } from "./results.ts";

/** A replicate's interrupted run, which the next sweep continues. */
export const unfinishedRunSchema = z.object({
  runId: z.string(),
  /** `team`, or a judge's key. */
  part: z.string(),
  /** What it had cost by then. */
  costUsd: z.number().nullable(),
});
export type UnfinishedRun = z.infer<typeof unfinishedRunSchema>;

const recordSchema = z.object({ format: formatSchema, position: z.string(), run: unfinishedRunSchema });

export function putUnfinished(
  { table }: Storage,
  experiment: string,
  replicate: Replicate,
  run: UnfinishedRun,
): Promise<void> {
  const position = replicatePosition(replicate);
  return overwriteRecord(table, { ...KEYS.unfinished(experiment, position), format: FORMAT, position, run });
}

/** Does nothing if the replicate now has a different unfinished run. */
export async function deleteUnfinished(
  { table }: Storage,
  experiment: string,
  replicate: Replicate,
  runId: string,
): Promise<void> {
  const key = KEYS.unfinished(experiment, replicatePosition(replicate));
  if ((await getRecord(table, key, recordSchema))?.run.runId === runId) await table.delete(key);
}

/** By the position of their replicates. */
export async function readUnfinished({ table }: Storage, experiment: string): Promise<Map<string, UnfinishedRun>> {
  const range = { partition: PARTITIONS.experiment(experiment), prefix: PREFIXES.unfinished };
  const runs = new Map<string, UnfinishedRun>();
  for await (const { position, run } of queryRecords(table, range, recordSchema)) runs.set(position, run);
  return runs;
}
