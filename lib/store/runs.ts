import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import type { Item, Range } from "../platform/table.ts";
import { bodySchema } from "./body.ts";
import { FOLDERS, INDEXES, KEYS, PARTITIONS } from "./layout.ts";
import { actorSchema, formatSchema, getRecord } from "./record.ts";

export const runStatusSchema = z
  .enum(["pending", "running", "paused", "completed", "limit_reached", "cancelled", "failed", "awaiting_operator"])
  .meta({ id: "RunStatus" });
export type RunStatus = z.infer<typeof runStatusSchema>;

export const runErrorSchema = z
  .object({ code: z.string(), message: z.string(), node: z.string().nullable() })
  .meta({ id: "RunError" });
export type RunError = z.infer<typeof runErrorSchema>;

export const runRecordSchema = z.object({
  format: formatSchema,
  id: z.string(),
  protocol: z.string(),
  revision: z.number(),
  /** The run's own copy of its protocol and input, so that it outlives the protocol. */
  spec: bodySchema,
  /** Tells a repeated request from another one under the same idempotency key. */
  requestHash: z.string(),
  tags: z.array(z.tuple([z.string(), z.string()])),
  /** The sweep that it is a job of, and whose cap it shares. */
  sweep: z.object({ id: z.string(), job: z.number(), capUsd: z.number().optional() }).optional(),
  status: runStatusSchema,
  /** Counts executions. Only the newest may change the status. */
  epoch: z.number(),
  /** Counts resumes after failure. A turn that failed in an earlier round is tried again. */
  round: z.number(),
  /** Executions that died since a person last started or resumed the run. */
  deaths: z.number(),
  resumeKeyHash: z.string().optional(),
  error: runErrorSchema.optional(),
  createdAt: z.string(),
  createdBy: actorSchema,
  stoppedAt: z.string().optional(),
  cancelledBy: actorSchema.optional(),
  resumedBy: actorSchema.optional(),
  /** What the journals add up to, kept once the run has stopped. Until then housekeeping watches the run. */
  summary: bodySchema.optional(),
  deleting: z.boolean().optional(),
});
export type RunRecord = z.infer<typeof runRecordSchema>;

const RUN_KIND = "run";
const indexEntrySchema = z.object({ pk: z.string(), sk: z.string() });

/** A run's place in every list. */
export function runPosition(run: RunRecord): string {
  return `${run.createdAt}#${run.id}`;
}

function toItem(run: RunRecord): Item {
  return {
    ...run,
    created: runPosition(run),
    kind: RUN_KIND,
    owner: PARTITIONS.protocol(run.protocol),
    unsettled: run.summary === undefined || run.deleting ? RUN_KIND : undefined,
  };
}

/** False if the id is taken. */
export function createRunRecord({ table }: Storage, run: RunRecord): Promise<boolean> {
  return table.create({ ...KEYS.run(run.id), ...toItem(run) });
}

export function getRunRecord({ table }: Storage, id: string): Promise<RunRecord | undefined> {
  return getRecord(table, KEYS.run(id), runRecordSchema);
}

/** Applies `edit` to the run as it stands, atomically, and returns the run as it then is. */
export async function changeRunRecord(
  { table }: Storage,
  id: string,
  edit: (run: RunRecord) => Promise<RunRecord | undefined> | RunRecord | undefined,
): Promise<RunRecord | undefined> {
  const item = await table.change(KEYS.run(id), async (current) => {
    const edited = current && (await edit(runRecordSchema.parse(current)));
    return edited && toItem(edited);
  });
  return runRecordSchema.optional().parse(item);
}

export type RunListing = { protocol?: string; after?: string; oldestFirst?: boolean; pageSize: number };

export function listRunRecords(storage: Storage, listing: RunListing): AsyncGenerator<RunRecord> {
  const ordering = listing.protocol === undefined ? INDEXES.byKind : INDEXES.byOwner;
  const partition = listing.protocol === undefined ? RUN_KIND : PARTITIONS.protocol(listing.protocol);
  const after = listing.after && {
    ...KEYS.run(listing.after.slice(listing.after.indexOf("#") + 1)),
    [ordering.partitionKey]: partition,
    created: listing.after,
  };
  const range = { ordering, partition, descending: !listing.oldestFirst, after: after || undefined };
  return readIndexed(storage, range, listing.pageSize);
}

export function listUnsettledRuns(storage: Storage): AsyncGenerator<RunRecord> {
  return readIndexed(storage, { ordering: INDEXES.unsettled, partition: RUN_KIND }, 100);
}

/** An index may be stale, so each run it names is read from the table, and skipped if it is gone. */
async function* readIndexed({ table }: Storage, range: Range, pageSize: number): AsyncGenerator<RunRecord> {
  const keys: z.infer<typeof indexEntrySchema>[] = [];
  async function* drain(): AsyncGenerator<RunRecord> {
    for (const item of await table.getMany(keys.splice(0))) if (item) yield runRecordSchema.parse(item);
  }
  const seen = new Set<string>();
  for await (const entry of table.query({ ...range, pageSize })) {
    const key = indexEntrySchema.parse(entry);
    if (!seen.has(key.pk)) keys.push(key);
    seen.add(key.pk);
    if (keys.length === pageSize) yield* drain();
  }
  yield* drain();
}

/** The run's own record goes last: while it exists, housekeeping can finish a deletion that was cut short. */
export async function deleteRunRecords({ table, blobs }: Storage, id: string): Promise<void> {
  await table.deletePartition(PARTITIONS.run(id), KEYS.run(id));
  await blobs.deleteFolder(FOLDERS.run(id));
  await table.delete(KEYS.run(id));
}
