import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import type { Item, Key, Table } from "../platform/table.ts";
import { bodySchema } from "./body.ts";
import { FOLDERS, type Folder, folderPath, INDEXES, KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import {
  actorSchema,
  FORMAT,
  formatSchema,
  getRecord,
  indexEntrySchema,
  namedRecords,
  queryRecords,
  recordOf,
} from "./record.ts";

/** Only lists a name and marks its deletion. Which version is current is read from the versions themselves. */
const datasetRecordSchema = z.object({ format: formatSchema, name: z.string(), deletedAt: z.string().optional() });
export type DatasetRecord = z.infer<typeof datasetRecordSchema>;

export const versionStatusSchema = z
  .enum(["uploading", "reading", "ready", "failed"])
  .meta({ id: "DatasetVersionStatus" });

const versionRecordSchema = z.object({
  format: formatSchema,
  name: z.string(),
  version: z.number(),
  /** Names its blobs and executions. Version numbers restart after a deletion, but an id is never reused. */
  id: z.string(),
  request: bodySchema,
  keyHash: z.string().optional(),
  status: versionStatusSchema,
  /** Counts executions. */
  epoch: z.number(),
  /** Counts the times that reading began. */
  reads: z.number(),
  /** What was read, once it is ready. */
  contents: bodySchema.optional(),
  error: z.string().optional(),
  /** Set once every upload URL has expired and the uploaded files are deleted. */
  swept: z.boolean().optional(),
  createdAt: z.string(),
  createdBy: actorSchema,
});
export type VersionRecord = z.infer<typeof versionRecordSchema>;
export type VersionRef = Pick<VersionRecord, "name" | "version" | "id">;

const versionPointerSchema = z.object({ format: formatSchema, version: z.number() });

/** Partitions of the `unsettled` index. */
const UNSETTLED = { reading: "dataset-reading", unswept: "dataset-upload", deleting: "dataset-deleting" };

export function versionFolder({ name, id }: VersionRef): Folder {
  return ["dataset", name, id];
}

export function uploadKey({ name, id }: VersionRef, part: "file" | "testFile"): string {
  return `${folderPath(["uploads", name, id])}/${part}`;
}

/**
 * For a version that has ended, or was deleted and so has no status. Removes the upload, which holds the test half in
 * the clear, and whatever was stored for a version that didn't become ready.
 */
export async function deleteLeftovers(
  { blobs }: Storage,
  ref: VersionRef,
  status?: VersionRecord["status"],
): Promise<void> {
  await blobs.deleteFolder(folderPath(["uploads", ref.name, ref.id]));
  if (status !== "ready") await blobs.deleteFolder(folderPath(versionFolder(ref)));
}

const datasets = namedRecords(KEYS.dataset, datasetRecordSchema);
export const getDatasetRecord = datasets.get;
export const listDatasetRecords = datasets.list;

export async function ensureDatasetRecord({ table }: Storage, name: string): Promise<DatasetRecord> {
  const item = await table.change(KEYS.dataset(name), (current) => (current ? undefined : { format: FORMAT, name }));
  return datasetRecordSchema.parse(item);
}

/** False if there is no such dataset. */
export async function markDatasetDeleted(storage: Storage, name: string): Promise<boolean> {
  const deletedAt = new Date().toISOString();
  const mark = { deletedAt, unsettled: UNSETTLED.deleting, created: deletedAt };
  return (await datasets.change(storage, name, (now) => now && { ...now, ...mark })) !== undefined;
}

/** The dataset's own record goes last: while it exists, housekeeping can finish an interrupted deletion. */
export async function deleteDatasetRecords({ table, blobs }: Storage, name: string): Promise<void> {
  await table.deletePartition(PARTITIONS.dataset(name));
  await blobs.deleteFolder(FOLDERS.dataset(name));
  await blobs.deleteFolder(FOLDERS.uploads(name));
  await table.delete(KEYS.dataset(name));
}

function toItem(record: VersionRecord): Key & Item {
  const unsettled = record.status === "reading" ? UNSETTLED.reading : UNSETTLED.unswept;
  return {
    ...record,
    ...KEYS.datasetVersion(record.name, record.version),
    created: `${record.createdAt}#${record.id}`,
    unsettled: record.swept ? undefined : unsettled,
  };
}

export function getVersionRecord(
  { table }: Storage,
  name: string,
  version: number,
): Promise<VersionRecord | undefined> {
  return getRecord(table, KEYS.datasetVersion(name, version), versionRecordSchema);
}

/** Newest first. */
export function listVersionRecords(
  { table }: Storage,
  name: string,
  { before, pageSize }: { before?: number; pageSize: number },
): AsyncGenerator<VersionRecord> {
  const after = before === undefined ? undefined : KEYS.datasetVersion(name, before);
  const range = { partition: PARTITIONS.dataset(name), prefix: PREFIXES.datasetVersions, descending: true };
  return queryRecords(table, { ...range, after, pageSize }, versionRecordSchema);
}

/**
 * Gives `draft` the next number, unless a version has its idempotency key: that one is returned instead.
 * Before version n + 1 is added, n is indexed by its key. So every version but the newest can be found by key,
 * even after a crash or a race.
 */
export async function addVersionRecord(
  storage: Storage,
  draft: Omit<VersionRecord, "version">,
): Promise<VersionRecord> {
  const { table } = storage;
  const { name, id } = draft;
  // The id stands in for a missing key, since the SDK may retry a write that succeeded.
  const keyHash = draft.keyHash ?? id;
  for (;;) {
    const range = { partition: PARTITIONS.dataset(name), prefix: PREFIXES.datasetVersions, descending: true };
    const newest = recordOf(await table.first(range), versionRecordSchema);
    if (newest) {
      const newestKey = newest.keyHash ?? newest.id;
      if (newestKey === keyHash) return newest;
      await table.create({ ...KEYS.datasetVersionByKey(name, newestKey), format: FORMAT, version: newest.version });
      const pointer = await getRecord(table, KEYS.datasetVersionByKey(name, keyHash), versionPointerSchema);
      const earlier = pointer && (await getVersionRecord(storage, name, pointer.version));
      if (earlier) return earlier;
    }
    const record = { ...draft, version: (newest?.version ?? 0) + 1 };
    if (await table.create(toItem(record))) return record;
  }
}

/** Applies `edit` atomically. Returns the resulting version, or undefined if it was deleted. */
export async function changeVersionRecord(
  { table }: Storage,
  { name, version, id }: VersionRef,
  edit: (record: VersionRecord) => VersionRecord | undefined,
): Promise<VersionRecord | undefined> {
  const ifSameVersion = (item: Item | undefined): VersionRecord | undefined =>
    item?.id === id ? versionRecordSchema.parse(item) : undefined;
  const item = await table.change(KEYS.datasetVersion(name, version), (current) => {
    const record = ifSameVersion(current);
    const edited = record && edit(record);
    return edited && toItem(edited);
  });
  return ifSameVersion(item);
}

export function listVersionsBeingRead({ table }: Storage): AsyncGenerator<VersionRecord> {
  return listUnsettled(table, UNSETTLED.reading, versionRecordSchema);
}

/** Oldest first. */
export function listUnsweptVersions({ table }: Storage): AsyncGenerator<VersionRecord> {
  return listUnsettled(table, UNSETTLED.unswept, versionRecordSchema);
}

export function listDatasetsBeingDeleted({ table }: Storage): AsyncGenerator<DatasetRecord> {
  return listUnsettled(table, UNSETTLED.deleting, datasetRecordSchema);
}

/** An index may be stale, so each item that it names is read from the table, and skipped if its state has changed. */
async function* listUnsettled<T>(table: Table, partition: string, schema: z.ZodType<T>): AsyncGenerator<T> {
  for await (const key of queryRecords(table, { ordering: INDEXES.unsettled, partition }, indexEntrySchema)) {
    const item = await table.get(key);
    if (item?.unsettled === partition) yield schema.parse(item);
  }
}
