export type Key = { pk: string; sk: string };
export type Item = Record<string, unknown>;

/** An ordering of items: the table's own, or an index's. An index holds only keys, of the items that have both of its. */
export type Ordering = { index?: string; partitionKey: string; sortKey: string };

export const PRIMARY: Ordering = { partitionKey: "pk", sortKey: "sk" };

/** An item that has this attribute is deleted some time after it, which is in seconds since 1970. */
export const TTL_ATTRIBUTE = "expires";

export type Range = {
  ordering?: Ordering;
  partition: string;
  prefix?: string;
  descending?: boolean;
  /** The key attributes of the last item already seen. */
  after?: Item;
  attributes?: string[];
  pageSize?: number;
};

/** DynamoDB fills a new index after the deploy that adds it has ended, and answers no query of it until then. */
export class IndexNotReadyError extends Error {}

/** Numbers that attributes must not pass, if they are there. */
export type Limits = Record<string, number>;

/** What must be stored for a put to happen: no item, one with this `itemVersion` (which may be none), or none past `atMost`. */
export type Expected = "absent" | { itemVersion: unknown } | { atMost: Limits };

/** A change in place. It makes the item if there is none, unless a condition rules that out. */
export type Update = {
  when: { present?: string; absent?: string; atMost?: Limits };
  set?: Item;
  remove?: string;
  /** Adds to a number, which starts at 0. */
  add?: [attribute: string, amount: number];
};

/**
 * What a database must do to hold the table: DynamoDB on AWS, and SQLite on one machine. Both refuse an item that
 * DynamoDB would. Reads are consistent, except through an index. A write is whole or not at all.
 */
export interface Items {
  get(key: Key): Promise<Item | undefined>;
  /** The items in the order of their keys, with `undefined` for those that don't exist. */
  getMany(keys: Key[]): Promise<(Item | undefined)[]>;
  /** Throws `IndexNotReadyError` for an index that is still being filled. */
  query(range: Range): AsyncGenerator<Item>;
  /** False if what is stored is not as expected. A write that had landed may be sent again, and fail against itself. */
  put(item: Key & Item, expected?: Expected): Promise<boolean>;
  /** For many writers at once, who would make each other start over with a put. False if a condition fails. */
  update(key: Key, update: Update): Promise<boolean>;
  delete(key: Key): Promise<void>;
  /** If it fails, some may be gone. */
  deleteMany(keys: Key[]): Promise<void>;
}
