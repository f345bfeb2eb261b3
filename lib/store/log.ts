import type { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import type { Item } from "../platform/table.ts";
import { type Body, readBody, writeBody } from "./body.ts";
import { type LogLocation, logKey } from "./layout.ts";

// An append-only log: items numbered from 0, each written once. Of two writers who try the same number, one wins and
// the other reads the log again. Turn journals, peer conversations and story journals are all such logs.

/** Each item of a log holds one value as a body, beside attributes that can be read without it. */
export type LogKind<Stored, Value> = {
  itemSchema: z.ZodType<Stored>;
  valueSchema: z.ZodType<Value>;
  bodyOf(item: Stored): Body;
};
export type Logged<Stored, Value> = { item: Stored; value: Value };

export async function readLogItem<Stored, Value>(
  { blobs }: Storage,
  { itemSchema, valueSchema, bodyOf }: LogKind<Stored, Value>,
  raw: Item,
): Promise<Logged<Stored, Value>> {
  const item = itemSchema.parse(raw);
  return { item, value: await readBody(blobs, bodyOf(item), valueSchema) };
}

export async function* readLog<Stored, Value>(
  storage: Storage,
  kind: LogKind<Stored, Value>,
  log: LogLocation,
  { after, ...order }: { after?: number; descending?: boolean; pageSize?: number } = {},
): AsyncGenerator<Logged<Stored, Value>> {
  const range = { ...log.range, ...order, after: after === undefined ? undefined : logKey(log, after) };
  for await (const item of storage.table.query(range)) yield await readLogItem(storage, kind, item);
}

/** Returns the new item, or undefined if `index` is taken. `like` is as in `writeBody`. */
export async function appendToLog<Stored extends Item>(
  { table, blobs }: Storage,
  log: LogLocation,
  { index, value, like }: { index: number; value: unknown; like?: Body },
  itemOf: (body: Body, at: string) => Stored,
): Promise<Stored | undefined> {
  const item = itemOf(await writeBody(blobs, log.folder, value, undefined, like), new Date().toISOString());
  return (await table.create({ ...logKey(log, index), ...item })) ? item : undefined;
}
