import { z } from "zod";
import type { Item, Key, Range, Table } from "../platform/table.ts";

/** The format of a record that every release can read whole. */
export const FORMAT = 1;

/** A record of a later format than these is refused, never half read. */
export const formatSchema = z.literal([FORMAT, 2], {
  error: "this record was written by a newer Consort: upgrade to read it",
});
export type Format = z.infer<typeof formatSchema>;

/**
 * A release drops the fields that it doesn't know, and would erase them with its next write. So a record that holds
 * anything added since format 1 is marked as format 2, which that release refuses. Other records stay format 1.
 */
export function formatOf(usesFormat2: boolean): Format {
  return usesFormat2 ? 2 : FORMAT;
}

export const actorSchema = z.object({ type: z.literal("key"), id: z.string(), name: z.string() }).meta({ id: "Actor" });
export type Actor = z.infer<typeof actorSchema>;

/** Returns the record to write, or undefined to write nothing. See `Table.change` for why it must be idempotent. */
export type Edit<T> = (current: T | undefined) => Promise<T | undefined> | T | undefined;

export function recordOf<T>(item: Item | undefined, schema: z.ZodType<T>): T | undefined {
  return item && schema.parse(item);
}

export async function getRecord<T>(table: Table, key: Key, schema: z.ZodType<T>): Promise<T | undefined> {
  return recordOf(await table.get(key), schema);
}

export async function changeRecord<T extends Item>(
  table: Table,
  key: Key,
  schema: z.ZodType<T>,
  edit: Edit<T>,
): Promise<T | undefined> {
  return recordOf(await table.change(key, (current) => edit(recordOf(current, schema))), schema);
}

export async function* queryRecords<T>(table: Table, range: Range, schema: z.ZodType<T>): AsyncGenerator<T> {
  for await (const item of table.query(range)) yield schema.parse(item);
}

const indexEntrySchema = z.object({ pk: z.string(), sk: z.string() });

/** An index may be stale, so each record it names is read from the table, and skipped if it is gone. */
export async function* readIndexed<T>(
  table: Table,
  range: Range,
  pageSize: number,
  schema: z.ZodType<T>,
): AsyncGenerator<T> {
  const keys: Key[] = [];
  async function* drain(): AsyncGenerator<T> {
    for (const item of await table.getMany(keys.splice(0))) if (item) yield schema.parse(item);
  }
  const seen = new Set<string>();
  for await (const entry of table.query({ ...range, pageSize })) {
    const key = indexEntrySchema.parse(entry);
    if (!seen.has(`${key.pk} ${key.sk}`)) keys.push(key);
    seen.add(`${key.pk} ${key.sk}`);
    if (keys.length === pageSize) yield* drain();
  }
  yield* drain();
}
