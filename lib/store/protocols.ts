import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { type Body, bodySchema, readBody, SMALL_INLINE_BYTES, writeBody } from "./body.ts";
import { sha256 } from "./hash.ts";
import { FOLDERS, KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import {
  type Actor,
  actorSchema,
  changeRecord,
  FORMAT,
  type Format,
  formatSchema,
  getRecord,
  namedRecords,
  queryRecords,
  recordOf,
} from "./record.ts";

const protocolRecordSchema = z.object({
  format: formatSchema,
  name: z.string(),
  draft: bodySchema.optional(),
  live: z.number().optional(),
  updatedAt: z.string(),
  updatedBy: actorSchema,
});
export type ProtocolRecord = z.infer<typeof protocolRecordSchema>;

/** The draft as its author wrote it, and its edges, which running peers consult. */
const draftSchema = z.object({ source: z.string(), edges: z.array(z.array(z.string())) });
export type StoredDraft = z.infer<typeof draftSchema>;

const revisionRecordSchema = z.object({
  format: formatSchema,
  revision: z.number(),
  hash: z.string(),
  protocol: bodySchema,
  /** Set until the revision is first made live. Only a label depends on it, so it needs no new format. */
  trial: z.literal(true).optional(),
  createdAt: z.string(),
  createdBy: actorSchema,
});
export type RevisionRecord = z.infer<typeof revisionRecordSchema>;

const revisionPointerSchema = z.object({ format: formatSchema, revision: z.number() });

const protocols = namedRecords(KEYS.protocol, protocolRecordSchema);
export const getProtocolRecord = protocols.get;
export const changeProtocolRecord = protocols.change;
export const listProtocolRecords = protocols.list;

export function writeDraft({ blobs }: Storage, name: string, draft: StoredDraft): Promise<Body> {
  return writeBody(blobs, ["protocol", name], draft, SMALL_INLINE_BYTES);
}

export async function readDraft({ blobs }: Storage, record: ProtocolRecord): Promise<StoredDraft | undefined> {
  return record.draft === undefined ? undefined : readBody(blobs, record.draft, draftSchema);
}

export function getRevision({ table }: Storage, name: string, revision: number): Promise<RevisionRecord | undefined> {
  return getRecord(table, KEYS.revision(name, revision), revisionRecordSchema);
}

export async function endTrial({ table }: Storage, name: string, revision: number): Promise<void> {
  const key = KEYS.revision(name, revision);
  await changeRecord(table, key, revisionRecordSchema, (now) => now?.trial && { ...now, trial: undefined });
}

/** Newest first. */
export function listRevisions({ table }: Storage, name: string, before?: number): AsyncGenerator<RevisionRecord> {
  const after = before === undefined ? undefined : KEYS.revision(name, before);
  const range = { partition: PARTITIONS.protocol(name), prefix: PREFIXES.revisions, descending: true, after };
  return queryRecords(table, range, revisionRecordSchema);
}

/**
 * The number of the revision with this content, which is added if there is none.
 * Before revision n + 1 is added, n is indexed by its hash. So every revision but the newest can be found by content,
 * even after a crash or a race.
 */
export async function addRevision(
  storage: Storage,
  name: string,
  protocol: unknown,
  format: Format,
  actor: Actor,
  trial?: true,
): Promise<number> {
  const { table, blobs } = storage;
  const hash = sha256(JSON.stringify(protocol));
  for (;;) {
    const range = { partition: PARTITIONS.protocol(name), prefix: PREFIXES.revisions, descending: true };
    const newest = recordOf(await table.first(range), revisionRecordSchema);
    if (newest?.hash === hash) return newest.revision;
    if (newest) {
      await table.create({ ...KEYS.revisionByHash(name, newest.hash), format: FORMAT, revision: newest.revision });
      const earlier = await getRecord(table, KEYS.revisionByHash(name, hash), revisionPointerSchema);
      if (earlier) return earlier.revision;
    }
    const record: RevisionRecord = {
      format,
      revision: (newest?.revision ?? 0) + 1,
      hash,
      protocol: await writeBody(blobs, ["protocol", name], protocol, SMALL_INLINE_BYTES),
      trial,
      createdAt: new Date().toISOString(),
      createdBy: actor,
    };
    if (await table.create({ ...KEYS.revision(name, record.revision), ...record })) return record.revision;
  }
}

/** The protocol's own record goes last, so that an interrupted deletion can be repeated. `check` may throw. */
export async function deleteProtocolRecords(
  storage: Storage,
  name: string,
  check: (record: ProtocolRecord) => void,
): Promise<void> {
  await changeProtocolRecord(storage, name, (record) => {
    if (!record) return undefined;
    check(record);
    return { ...record, draft: undefined, live: undefined };
  });
  await storage.table.deletePartition(PARTITIONS.protocol(name));
  await storage.blobs.deleteFolder(FOLDERS.protocol(name));
  await storage.table.delete(KEYS.protocol(name));
}
