import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { type Body, bodySchema, readBody } from "./body.ts";
import { FOLDERS, INDEXES, KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import {
  actorSchema,
  type Edit,
  FORMAT,
  formatSchema,
  indexEntrySchema,
  namedRecords,
  queryRecords,
  recordOf,
} from "./record.ts";

const experimentRecordSchema = z.object({
  format: formatSchema,
  name: z.string(),
  protocol: z.string(),
  revision: z.number(),
  /** The design, with everything that it pinned. */
  plan: bodySchema,
  /** The design's replicate count, plus any that sweeps have added since. */
  replicates: z.number(),
  locked: z.boolean(),
  /** Its latest sweep. Only the one named here may start runs. */
  sweep: z.string().optional(),
  updatedAt: z.string(),
  updatedBy: actorSchema,
  /** Set while it is being deleted in the background. Format 2. */
  deletedAt: z.string().optional(),
});
export type ExperimentRecord = z.infer<typeof experimentRecordSchema>;

/** What a fingerprint was made of, kept so that a stale result can say why it is stale. */
const partsRecordSchema = z.object({ format: formatSchema, parts: bodySchema });

const experiments = namedRecords(KEYS.experiment, experimentRecordSchema);
const EXPERIMENT_KIND = "experiment";

/** Also gives one that is being deleted, which the other functions here hide. */
export const getExperimentOrRemains = experiments.get;

export async function getExperimentRecord(storage: Storage, name: string): Promise<ExperimentRecord | undefined> {
  const record = await experiments.get(storage, name);
  return record?.deletedAt ? undefined : record;
}

export async function changeExperimentRecord(
  storage: Storage,
  name: string,
  edit: Edit<ExperimentRecord>,
): Promise<ExperimentRecord | undefined> {
  const record = await experiments.change(storage, name, async (current) => {
    const next = current?.deletedAt ? undefined : await edit(current);
    return next?.deletedAt ? { ...next, unsettled: EXPERIMENT_KIND, created: next.deletedAt } : next;
  });
  return record?.deletedAt ? undefined : record;
}

export async function* listExperimentRecords(storage: Storage, after?: string): AsyncGenerator<ExperimentRecord> {
  for await (const record of experiments.list(storage, after)) if (!record.deletedAt) yield record;
}

export async function* listDeletedExperiments({ table }: Storage): AsyncGenerator<{ name: string }> {
  for await (const entry of table.query({ ordering: INDEXES.unsettled, partition: EXPERIMENT_KIND })) {
    yield { name: indexEntrySchema.parse(entry).sk };
  }
}

export async function putParts({ table }: Storage, name: string, fingerprint: string, parts: Body): Promise<void> {
  await table.create({ ...KEYS.parts(name, fingerprint), format: FORMAT, parts });
}

/** Reads the records of all of these fingerprints at once, and returns a function that gives the parts of one. */
export async function readParts(
  { table, blobs }: Storage,
  name: string,
  fingerprints: string[],
): Promise<(fingerprint: string) => Promise<Record<string, string>>> {
  const distinct = [...new Set(fingerprints)];
  const items = distinct.length > 0 ? await table.getMany(distinct.map((each) => KEYS.parts(name, each))) : [];
  const records = new Map(distinct.map((each, at) => [each, recordOf(items[at], partsRecordSchema)]));
  return async (fingerprint) => {
    const record = records.get(fingerprint);
    return record ? readBody(blobs, record.parts, z.record(z.string(), z.string())) : {};
  };
}

const sweepLinkSchema = z.object({ format: formatSchema, sweep: z.string(), tagsJudges: z.boolean().optional() });
type SweepLink = z.infer<typeof sweepLinkSchema>;

export async function linkSweep({ table }: Storage, name: string, sweep: string): Promise<void> {
  const link: SweepLink = { format: FORMAT, sweep, tagsJudges: true };
  await table.create({ ...KEYS.sweepLink(name, sweep), ...link });
}

export function listSweepLinks({ table }: Storage, name: string): AsyncGenerator<SweepLink> {
  return queryRecords(table, { partition: PARTITIONS.experiment(name), prefix: PREFIXES.sweepLinks }, sweepLinkSchema);
}

/** Reads no further than it must to tell. Any item but a sweep's link counts as a result. */
export async function holdsMoreThan(
  { table }: Storage,
  name: string,
  most: { results: number; sweeps: number },
): Promise<boolean> {
  const left = { ...most };
  for await (const { sk } of table.query({ partition: PARTITIONS.experiment(name), attributes: ["sk"] })) {
    if (--left[String(sk).startsWith(PREFIXES.sweepLinks) ? "sweeps" : "results"] < 0) return true;
  }
  return false;
}

/**
 * The experiment's own record goes after all that it owns, so that an interrupted deletion can be repeated. Its upkeep
 * record goes last of all, so that no second execution starts on the same deletion.
 */
export async function deleteExperimentRecords(storage: Storage, name: string, signal?: AbortSignal): Promise<void> {
  const { table, blobs } = storage;
  for await (const { sweep } of listSweepLinks(storage, name)) {
    await table.deletePartition(PARTITIONS.sweep(sweep), undefined, signal);
  }
  await table.deletePartition(PARTITIONS.experiment(name), KEYS.upkeep(name), signal);
  await blobs.deleteFolder(FOLDERS.experiment(name));
  await table.delete(KEYS.experiment(name));
  await table.delete(KEYS.upkeep(name));
}
