import { marshall, unmarshall } from "@aws-sdk/util-dynamodb";
import type Database from "libsql";
import { isObject } from "../../base/json.ts";
import {
  type Expected,
  type Item,
  type Items,
  type Key,
  type Ordering,
  PRIMARY,
  type Range,
  type Update,
} from "../items.ts";
import { MARSHALL_OPTIONS } from "../marshalling.ts";
import { batched } from "./batches.ts";
import { type Attributes, checkLimits } from "./item-limits.ts";
import { columnOf, type Sqlite } from "./sqlite.ts";

// A row holds its item as the JSON of DynamoDB's API, through the SDK's own conversion, so that a value comes back the
// same from either database. SQLite's calls are synchronous, so nothing can come between a check and its write.

/** A page is read in one go, and an item may take 400 KB. */
const PAGE_ITEMS = 100;

/** Sorts after any character that can follow a prefix. */
const LAST_CHARACTER = "\u{10FFFF}";

export function sqliteItems(sqlite: Sqlite, indexes: Ordering[], onWrite?: (partition: string) => void): Items {
  const inTurn = batched(sqlite);
  const statements = new Map<string, Database.Statement>();
  function statement(sql: string): Database.Statement {
    const prepared = statements.get(sql) ?? sqlite.prepare(sql);
    statements.set(sql, prepared);
    return prepared;
  }

  const select = (sql: string, values: (string | number)[]): Attributes[] =>
    statement(sql)
      .pluck()
      .all(values)
      .map((json) => JSON.parse(String(json)));

  function read({ pk, sk }: Key): Item | undefined {
    // The driver's `get` takes half the time of its `all`, but can't pluck.
    const row = statement("SELECT item FROM items WHERE pk = ? AND sk = ?").get([pk, sk]);
    return isObject(row) ? unmarshall(JSON.parse(String(row.item))) : undefined;
  }

  const remove = ({ pk, sk }: Key): void => void statement("DELETE FROM items WHERE pk = ? AND sk = ?").run([pk, sk]);

  /** Throws for an item past a limit. */
  function rowOf(item: Key & Item): string[] {
    const attributes = marshall(item, MARSHALL_OPTIONS);
    checkLimits(attributes, indexes);
    return [item.pk, item.sk, JSON.stringify(attributes)];
  }

  const insert = (row: string[], ifTaken: "REPLACE" | "IGNORE" = "REPLACE"): boolean =>
    statement(`INSERT OR ${ifTaken} INTO items VALUES (?, ?, ?)`).run(row).changes > 0;

  async function write({ pk }: Key, work: () => boolean): Promise<boolean> {
    const isWritten = await inTurn("write", work);
    if (isWritten) onWrite?.(pk);
    return isWritten;
  }

  return {
    get: (key: Key): Promise<Item | undefined> => inTurn("read", () => read(key)),
    getMany: (keys: Key[]): Promise<(Item | undefined)[]> => inTurn("read", () => keys.map(read)),

    async *query(range: Range): AsyncGenerator<Item> {
      const { index, partitionKey, sortKey } = range.ordering ?? PRIMARY;
      const kept = range.attributes ?? (index && ["pk", "sk", partitionKey, sortKey]);
      const limit = Math.min(range.pageSize ?? PAGE_ITEMS, PAGE_ITEMS);
      for (let { after } = range; ; ) {
        const page = await inTurn("read", () => select(...pageQuery({ ...range, after }, limit)));
        for (const item of page) yield unmarshall(kept ? only(item, kept) : item);
        const last = page[limit - 1];
        if (!last) return;
        after = unmarshall(last);
      }
    },

    put: (item: Key & Item, expected?: Expected): Promise<boolean> =>
      write(item, () => {
        const row = rowOf(item);
        if (expected === "absent") return insert(row, "IGNORE");
        return (expected === undefined || isAsExpected(read(item), expected)) && insert(row);
      }),

    update: (key: Key, update: Update): Promise<boolean> =>
      write(key, () => {
        const current = read(key) ?? {};
        return holds(current, update.when) && insert(rowOf({ ...updated(current, update), ...key }));
      }),

    delete: (key: Key): Promise<void> => inTurn("write", () => remove(key)),

    async deleteMany(keys: Key[]): Promise<void> {
      for (const key of keys) await inTurn("write", () => remove(key));
    },
  };
}

/** Exported so that a test can ask SQLite how it would run this. */
export function pageQuery(range: Range, limit: number): [sql: string, values: (string | number)[]] {
  const { ordering = PRIMARY, partition, prefix = "", descending, after } = range;
  // Items may share an index's sort key, and their own keys then settle the order.
  const order = ordering.index ? [ordering.sortKey, "pk", "sk"] : [ordering.sortKey];
  const [columns, sort] = [order.map(columnOf), columnOf(ordering.sortKey)];
  const last = after ? order.map((attribute) => String(after[attribute])) : [];

  // One bound on each side, the tighter, so that a page starts where the last one ended and not at the prefix.
  const bounds = [prefix, prefix + LAST_CHARACTER];
  if (last[0]?.startsWith(prefix)) bounds[descending ? 1 : 0] = last[0];
  const conditions = [
    `${columnOf(ordering.partitionKey)} = ?`,
    `${sort} BETWEEN ? AND ?`,
    ...(after ? [`(${columns.map((column) => `+${column}`)}) ${descending ? "<" : ">"} (${last.map(() => "?")})`] : []),
  ];
  const sorting = columns.map((column) => `${column} ${descending ? "DESC" : "ASC"}`);
  const sql = `SELECT item FROM items WHERE ${conditions.join(" AND ")} ORDER BY ${sorting} LIMIT ?`;
  return [sql, [partition, ...bounds, ...last, limit]];
}

function only(item: Attributes, names: string[]): Attributes {
  const kept: Attributes = {};
  for (const name of names) if (item[name]) kept[name] = item[name];
  return kept;
}

function isAsExpected(current: Item | undefined, expected: Exclude<Expected, "absent">): boolean {
  if ("atMost" in expected) return holds(current ?? {}, expected);
  return current !== undefined && current.itemVersion === expected.itemVersion;
}

function holds(item: Item, { present, absent, atMost = {} }: Update["when"]): boolean {
  if (present !== undefined && item[present] === undefined) return false;
  if (absent !== undefined && item[absent] !== undefined) return false;
  return Object.entries(atMost).every(([name, limit]) => item[name] === undefined || Number(item[name]) <= limit);
}

function updated(item: Item, { set, remove, add }: Update): Item {
  return {
    ...item,
    ...set,
    ...(remove !== undefined && { [remove]: undefined }),
    ...(add && { [add[0]]: Number(item[add[0]] ?? 0) + add[1] }),
  };
}
