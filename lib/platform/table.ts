import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Item, Items, Key, Limits, Range } from "./items.ts";

export type { Item, Key, Ordering, Range } from "./items.ts";

const CHANGE_TRIES = 60;
const DELETED_AT_ONCE = 1000;

type Edit = (current: Item | undefined) => Promise<Item | undefined> | Item | undefined;

/** The one table that holds every record. */
export interface Table extends Omit<Items, "put" | "deleteMany"> {
  first(range: Range): Promise<Item | undefined>;
  /** False if the key is taken. The SDK may resend a write that had succeeded, so this call may have taken it. */
  create(item: Key & Item): Promise<boolean>;
  /**
   * Reads an item, applies `edit` and writes the result unless someone else wrote first, in which case it starts
   * over. `edit` returns undefined to leave the item alone. If its write lands unacknowledged and another
   * follows at once, it runs on top of its own change, so it must be idempotent.
   */
  change(key: Key, edit: Edit): Promise<Item | undefined>;
  /** For a value of which only the newest matters. False if the stored item is past `atMost`. */
  overwrite(item: Key & Item, atMost?: Limits): Promise<boolean>;
  /** Rejects, with some of the items gone, once the signal aborts. */
  deletePartition(partition: string, except?: Key, signal?: AbortSignal): Promise<void>;
}

/** The table, in either database. */
export function tableOf(items: Items): Table {
  const { get, getMany, query, update } = items;
  return {
    get,
    getMany,
    query,
    update,
    delete: items.delete,
    create: (item: Key & Item): Promise<boolean> => items.put(item, "absent"),
    change: (key: Key, edit: Edit): Promise<Item | undefined> => change(items, key, edit),
    overwrite: (item: Key & Item, atMost?: Limits): Promise<boolean> => items.put(item, atMost && { atMost }),

    async first(range: Range): Promise<Item | undefined> {
      for await (const item of query({ ...range, pageSize: 1 })) return item;
      return undefined;
    },

    async deletePartition(partition: string, except?: Key, signal?: AbortSignal): Promise<void> {
      const keys: Key[] = [];
      for await (const { sk } of query({ partition, attributes: ["pk", "sk"] })) {
        if (sk !== except?.sk) keys.push({ pk: partition, sk: String(sk) });
        if (keys.length === DELETED_AT_ONCE) await items.deleteMany(keys.splice(0));
        signal?.throwIfAborted();
      }
      if (keys.length > 0) await items.deleteMany(keys);
    },
  };
}

async function change(items: Items, key: Key, edit: Edit): Promise<Item | undefined> {
  const itemVersion = randomBytes(9).toString("base64url");
  for (let tries = 1; tries <= CHANGE_TRIES; tries++) {
    const current = await items.get(key);
    // The write had landed, and its condition failed only when the SDK sent it again.
    if (current?.itemVersion === itemVersion) return current;
    const edited = await edit(current);
    if (!edited) return current;
    const next = { ...edited, ...key, itemVersion };
    if (await items.put(next, current ? { itemVersion: current.itemVersion } : "absent")) return next;
    await sleep(Math.random() * 5 * tries);
  }
  throw new Error(`The item ${key.pk} ${key.sk} was changed by others ${CHANGE_TRIES} times in a row`);
}
