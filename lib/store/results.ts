import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { type Body, bodySchema, writeBody } from "./body.ts";
import { folderPath, KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { changeRecord, type Edit, formatSchema, getRecord, queryRecords } from "./record.ts";

/** A replicate's identity. It is also the key of its result, so a replicate can have only one. */
export type Replicate = { fingerprint: string; caseHash: string; replicate: number };

const resultSummarySchema = z.object({
  format: formatSchema,
  fingerprint: z.string(),
  caseHash: z.string(),
  replicate: z.number(),
  cell: z.string(),
  runId: z.string(),
  status: z.enum(["completed", "limit_reached", "failed"]),
  costUsd: z.number().nullable(),
  scripted: z.boolean(),
  /** Each judge's score, by the judge's hash. Null where it gave none that could be read. */
  judged: z.record(z.string(), z.number().nullable()),
});
export type ResultSummary = z.infer<typeof resultSummarySchema>;

const resultRecordSchema = resultSummarySchema.extend({
  levels: z.array(z.tuple([z.string(), z.string()])),
  case: z.string().optional(),
  sweepId: z.string(),
  metRemovedEdge: z.boolean(),
  /** Failed runs of this replicate that later sweeps replaced. */
  failedBefore: z.number().optional(),
  /** All that metrics are computed from, so that they can change after the run. */
  observation: bodySchema,
  /** Set once the run is deleted and its text is removed from the observation. `blob` held the original. Format 2. */
  erased: z.object({ blob: z.string().optional() }).optional(),
});
export type ResultRecord = z.infer<typeof resultRecordSchema>;

export function replicatePosition({ fingerprint, caseHash, replicate }: Replicate): string {
  return `${fingerprint}#${caseHash}#${String(replicate).padStart(6, "0")}`;
}

export function getResult({ table }: Storage, name: string, replicate: Replicate): Promise<ResultRecord | undefined> {
  return getRecord(table, KEYS.result(name, replicatePosition(replicate)), resultRecordSchema);
}

export function changeResult(
  { table }: Storage,
  name: string,
  replicate: Replicate,
  edit: Edit<ResultRecord>,
): Promise<ResultRecord | undefined> {
  return changeRecord(table, KEYS.result(name, replicatePosition(replicate)), resultRecordSchema, edit);
}

export function listResults({ table }: Storage, name: string, after?: string): AsyncGenerator<ResultRecord> {
  const range = { partition: PARTITIONS.experiment(name), prefix: PREFIXES.results };
  return queryRecords(table, { ...range, after: after ? KEYS.result(name, after) : undefined }, resultRecordSchema);
}

export async function readResultSummaries({ table }: Storage, name: string): Promise<ResultSummary[]> {
  const attributes = Object.keys(resultSummarySchema.shape);
  const range = { partition: PARTITIONS.experiment(name), prefix: PREFIXES.results, attributes };
  const summaries: ResultSummary[] = [];
  for await (const summary of queryRecords(table, range, resultSummarySchema)) summaries.push(summary);
  return summaries;
}

/** Each run's observation has its own folder, so that it can be deleted with the run. */
export function writeObservation({ blobs }: Storage, name: string, runId: string, observation: unknown): Promise<Body> {
  return writeBody(blobs, ["experiment", name, runId], observation);
}

/** `blob` is where the run's result held its observation, if it did. */
export async function deleteObservation(storage: Storage, name: string, runId: string, blob?: string): Promise<void> {
  const folder = folderPath(["experiment", name, runId]);
  await storage.blobs.deleteFolder(folder);

  // Format 1 kept all large observations in one folder, where equal ones are one object.
  if (blob === undefined || blob.startsWith(folder)) return;
  for await (const { observation } of listResults(storage, name)) {
    if (typeof observation !== "string" && observation.blob === blob) return;
  }
  await storage.blobs.delete(blob);
}
