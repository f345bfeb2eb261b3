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

export function found(name: string, head: BacklogRecord | undefined): BacklogRecord {
  if (!head || head.deletedAt) throw new Refusal("not_found", `There is no backlog named "${name}"`);
  return head;
}

export async function requireBacklog(storage: Storage, name: string): Promise<BacklogRecord> {
  return found(name, await getBacklogRecord(storage, name));
}

export function writeDocument({ blobs }: Storage, name: string, value: unknown, before?: Body): Promise<Body> {
  return writeBody(blobs, ["backlog", name], value, SMALL_INLINE_BYTES, before);
}

type Revision = { board?: Board; ledger?: Ledger; parks?: NewPark[] };

/** The head as it would be with these. What is unchanged is not written again. */
export async function revised(
  storage: Storage,
  head: BacklogRecord,
  { board, ledger, parks = [] }: Revision,
): Promise<BacklogRecord> {
  const next = { ...head };
  const write = (value: unknown, before?: Body): Promise<Body> => writeDocument(storage, head.name, value, before);
  if (board && board !== (await readBoard(storage, head.board))) next.board = await write([...board], head.board);
  if (ledger && ledger !== (await readLedger(storage, head.ledger))) next.ledger = await write(ledger, head.ledger);
  if (ledger && ledgerNeedsFormat2(ledger)) next.format = 2;
  if (parks.length > 0) next.outbox = await write([...(await outboxOf(storage, head)), ...parks]);
  return next;
}

type Authorship = Omit<CommitRecord, "format" | "parent" | "createdAt" | "changes" | "tree"> &
  Partial<Pick<CommitRecord, "changes">>;

/** The head as it would be after a commit that leaves this tree. */
export async function committed(
  storage: Storage,
  head: BacklogRecord,
  tree: Tree,
  about: Authorship,
): Promise<BacklogRecord & { commit: string }> {
  const changes = describeChanges(await readTree(storage, head.tree), tree);
  const body = changes.length > 0 ? await writeTree(storage, head.name, tree, head.tree) : head.tree;
  const record = {
    format: formatOf(isDelta(body)),
    parent: head.commit,
    createdAt: new Date().toISOString(),
    changes,
    tree: body,
  } as const;
  return { ...head, tree: body, commit: await writeCommit(storage, head.name, { ...record, ...about }) };
}

async function outboxOf({ blobs }: Storage, { outbox }: BacklogRecord): Promise<NewPark[]> {
  return outbox ? readBody(blobs, outbox, outboxSchema) : [];
}

/** Opens the parks that the head owes. If it has come to owe more meanwhile, the outbox stays for whoever added them. */
export async function drainOutbox(platform: Platform, head: BacklogRecord): Promise<void> {
  if (!head.outbox) return;
  await pMap(await outboxOf(platform, head), (park) => openPark(platform, park), { concurrency: 8 });
  await changeBacklogRecord(platform, head.name, (now) =>
    now && JSON.stringify(now.outbox) === JSON.stringify(head.outbox) ? { ...now, outbox: undefined } : undefined,
  );
}

/**
 * Moves the head, and opens any parks that the move makes. If another move wins the race, `edit` is applied again on
 * top of it, so it must return undefined where its work is already done.
 */
export async function updateBacklog(
  platform: Platform,
  name: string,
  edit: (head: BacklogRecord) => Promise<BacklogRecord | undefined>,
): Promise<BacklogRecord | undefined> {
  const head = await changeBacklogRecord(platform, name, (now) => (now && !now.deletedAt ? edit(now) : undefined));
  if (!head || head.deletedAt) return undefined;
  await drainOutbox(platform, head);
  return head;
}
