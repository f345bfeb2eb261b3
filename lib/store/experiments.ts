import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { type Body, bodySchema, readBody } from "./body.ts";
import { FOLDERS, KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { actorSchema, FORMAT, formatSchema, getRecord, namedRecords, queryRecords } from "./record.ts";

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
});
export type ExperimentRecord = z.infer<typeof experimentRecordSchema>;

/** What a fingerprint was made of, kept so that a stale result can say why it is stale. */
const partsRecordSchema = z.object({ format: formatSchema, parts: bodySchema });

const experiments = namedRecords(KEYS.experiment, experimentRecordSchema);
export const getExperimentRecord = experiments.get;
export const changeExperimentRecord = experiments.change;
export const listExperimentRecords = experiments.list;

export async function putParts({ table }: Storage, name: string, fingerprint: string, parts: Body): Promise<void> {
  await table.create({ ...KEYS.parts(name, fingerprint), format: FORMAT, parts });
}

export async function getParts(
  { table, blobs }: Storage,
  name: string,
  fingerprint: string,
): Promise<Record<string, string>> {
  const record = await getRecord(table, KEYS.parts(name, fingerprint), partsRecordSchema);
  return record ? readBody(blobs, record.parts, z.record(z.string(), z.string())) : {};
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

/** The experiment's own record goes last, so that an interrupted deletion can be repeated. */
export async function deleteExperimentRecords(storage: Storage, name: string): Promise<void> {
  const { table, blobs } = storage;
  for await (const { sweep } of listSweepLinks(storage, name)) await table.deletePartition(PARTITIONS.sweep(sweep));
  await table.deletePartition(PARTITIONS.experiment(name));
  await blobs.deleteFolder(FOLDERS.experiment(name));
  await table.delete(KEYS.experiment(name));
}
