import pMap from "p-map";
import { z } from "zod";
import { Refusal } from "../base/refusal.ts";
import { openPark } from "../engine/park/open.ts";
import type { Platform, Storage } from "../platform/platform.ts";
import { type BacklogRecord, changeBacklogRecord, getBacklogRecord } from "../store/backlogs.ts";
import { type Board, readBoard } from "../store/boards.ts";
import { type Body, cachedReader, isDelta, readBody, SMALL_INLINE_BYTES, writeBody } from "../store/body.ts";
import { type CommitRecord, writeCommit } from "../store/commits.ts";
import { type Ledger, ledgerNeedsFormat2, readLedger } from "../store/ledgers.ts";
import { type NewPark, newParkSchema } from "../store/parks.ts";
import { formatOf } from "../store/record.ts";
import { readTree, type Tree, writeTree } from "../store/trees.ts";
import { backlogSchema } from "./schema.ts";
import { describeChanges } from "./tree.ts";

export const readDefinition = cachedReader(backlogSchema);

const outboxSchema = z.array(newParkSchema);

export function orNotFound(name: string, record: BacklogRecord | undefined): BacklogRecord {
  if (!record || record.deletedAt) throw new Refusal("not_found", `There is no backlog named "${name}"`);
  return record;
}

export async function requireBacklog(storage: Storage, name: string): Promise<BacklogRecord> {
  return orNotFound(name, await getBacklogRecord(storage, name));
}

export function writeDocument({ blobs }: Storage, name: string, value: unknown, before?: Body): Promise<Body> {
  return writeBody(blobs, ["backlog", name], value, SMALL_INLINE_BYTES, before);
}

type Update = { board?: Board; ledger?: Ledger; parks?: NewPark[] };

/** Stores the documents that changed, and returns a record that points at them. The caller saves the record. */
export async function reviseRecord(
  storage: Storage,
  record: BacklogRecord,
  { board, ledger, parks = [] }: Update,
): Promise<BacklogRecord> {
  const next = { ...record };
  const write = (value: unknown, before?: Body): Promise<Body> => writeDocument(storage, record.name, value, before);
  if (board && board !== (await readBoard(storage, record.board))) next.board = await write([...board], record.board);
  if (ledger && ledger !== (await readLedger(storage, record.ledger))) next.ledger = await write(ledger, record.ledger);
  if (ledger && ledgerNeedsFormat2(ledger)) next.format = 2;
  if (parks.length > 0) next.outbox = await write([...(await outboxOf(storage, record)), ...parks]);
  return next;
}

type CommitDetails = Omit<CommitRecord, "format" | "parent" | "createdAt" | "changes" | "tree"> &
  Partial<Pick<CommitRecord, "changes">>;

/** Stores a commit of this tree, and returns a record that points at it. The caller saves the record. */
export async function createCommit(
  storage: Storage,
  record: BacklogRecord,
  tree: Tree,
  details: CommitDetails,
): Promise<BacklogRecord & { commit: string }> {
  const changes = describeChanges(await readTree(storage, record.tree), tree);
  const body = changes.length > 0 ? await writeTree(storage, record.name, tree, record.tree) : record.tree;
  const commit = {
    format: formatOf(isDelta(body)),
    parent: record.commit,
    createdAt: new Date().toISOString(),
    changes,
    tree: body,
  } as const;
  return { ...record, tree: body, commit: await writeCommit(storage, record.name, { ...commit, ...details }) };
}

async function outboxOf({ blobs }: Storage, { outbox }: BacklogRecord): Promise<NewPark[]> {
  return outbox ? readBody(blobs, outbox, outboxSchema) : [];
}

/** Opens the parks in the record's outbox, and clears it. If more were added meanwhile, their writer clears it. */
export async function drainOutbox(platform: Platform, record: BacklogRecord): Promise<void> {
  if (!record.outbox) return;
  await pMap(await outboxOf(platform, record), (park) => openPark(platform, park), { concurrency: 8 });
  const opened = JSON.stringify(record.outbox);
  await changeBacklogRecord(platform, record.name, (current) =>
    current && JSON.stringify(current.outbox) === opened ? { ...current, outbox: undefined } : undefined,
  );
}

/**
 * Updates the record, and opens any parks that the update adds. If another write comes first, `edit` is applied
 * again to the result, so it must return undefined where its work is already done.
 */
export async function updateBacklog(
  platform: Platform,
  name: string,
  edit: (record: BacklogRecord) => Promise<BacklogRecord | undefined>,
): Promise<BacklogRecord | undefined> {
  const record = await changeBacklogRecord(platform, name, (current) =>
    current && !current.deletedAt ? edit(current) : undefined,
  );
  if (!record || record.deletedAt) return undefined;
  await drainOutbox(platform, record);
  return record;
}
