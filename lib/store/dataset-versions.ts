import { z } from "zod";
import { Refusal } from "../base/refusal.ts";
import type { Storage } from "../platform/platform.ts";
import { readBody } from "./body.ts";
import { choicesSchema, splitSchema } from "./dataset-options.ts";
import { getDatasetRecord, getVersionRecord, listVersionRecords, type VersionRecord } from "./datasets.ts";
import { storedTableSchema } from "./tables.ts";

/** The result of reading a version's upload. */
const contentsSchema = z.object({
  table: storedTableSchema,
  dictionary: z.record(z.string(), z.string()),
  choices: choicesSchema,
  split: splitSchema.optional(),
});
export type Contents = z.infer<typeof contentsSchema>;

export type ReadyVersion = { record: VersionRecord; contents: Contents };

export async function contentsOf({ blobs }: Storage, record: VersionRecord): Promise<Contents | undefined> {
  return record.contents === undefined ? undefined : readBody(blobs, record.contents, contentsSchema);
}

/** Whether the dataset has any version, ready or not, and is not being deleted. */
export async function hasVersions(storage: Storage, name: string): Promise<boolean> {
  const dataset = await getDatasetRecord(storage, name);
  return dataset !== undefined && dataset.deletedAt === undefined;
}

/** The newest ready version. Without one, the dataset doesn't exist. */
export async function currentVersion(storage: Storage, name: string): Promise<ReadyVersion | undefined> {
  if (!(await hasVersions(storage, name))) return undefined;
  for await (const record of listVersionRecords(storage, name, { pageSize: 5 })) {
    const contents = await contentsOf(storage, record);
    if (contents) return { record, contents };
  }
  return undefined;
}

export function noSuchDataset(name: string): Refusal {
  return new Refusal("not_found", `There is no dataset named "${name}"`);
}

export async function requireVersion(storage: Storage, name: string, version: number): Promise<VersionRecord> {
  const [exists, record] = await Promise.all([hasVersions(storage, name), getVersionRecord(storage, name, version)]);
  if (!exists) throw noSuchDataset(name);
  if (!record) throw new Refusal("not_found", `The dataset "${name}" has no version ${version}`);
  return record;
}
