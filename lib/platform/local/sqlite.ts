import { closeSync, existsSync, openSync } from "node:fs";
import Database from "libsql";
import { type Ordering, TTL_ATTRIBUTE } from "../items.ts";

export const TABLE_FILE = "table.db";

export type Sqlite = Database.Database;

/** The version of the file's own layout. Each record has a format of its own besides. It is 0 until the file is in use. */
export const LAYOUT_VERSION = 1;

/** For a backup in another process, which holds a lock for a moment. */
const BUSY_MS = 5000;

/** An attribute of a row's item, in the very words of its index, or SQLite wouldn't use that. */
export function columnOf(attribute: string): string {
  return attribute === "pk" || attribute === "sk" ? attribute : `json_extract(item, '$.${attribute}.S')`;
}

const EXPIRY = `CAST(json_extract(item, '$.${TTL_ATTRIBUTE}.N') AS INTEGER)`;

/**
 * Commits all that `work` writes, or none of it. Every write belongs in one: the driver doesn't reset a statement that
 * found the file locked, and while that is active, later writes seem to succeed but aren't committed.
 */
export function inTransaction<T>(sqlite: Sqlite, work: () => T): T {
  sqlite.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    sqlite.exec("COMMIT");
    return result;
  } catch (error) {
    if (sqlite.inTransaction) sqlite.exec("ROLLBACK");
    throw error;
  }
}

/** Does what DynamoDB's time to live does, for as many items as it can without holding up a request. */
export function deleteExpired(sqlite: Sqlite, now: number): number {
  const expired = `SELECT rowid FROM items WHERE ${EXPIRY} < ? LIMIT 200`;
  const deletion = sqlite.prepare(`DELETE FROM items WHERE rowid IN (${expired})`);
  return inTransaction(sqlite, () => deletion.run([Math.floor(now / 1000)]).changes);
}

/**
 * Leaves no byte of a deleted item in the table's files. `secure_delete` isn't enough: the log has earlier pages, and a
 * page keeps stale copies of rows that moved. False if another process is still reading the log.
 */
export function purgeDeleted(sqlite: Sqlite): boolean {
  const emptyLog = (): boolean => Number(sqlite.prepare("PRAGMA wal_checkpoint(TRUNCATE)").pluck().all()[0]) === 0;
  if (!emptyLog()) return false;
  sqlite.exec("VACUUM");
  return emptyLog();
}

export function connect(path: string): Sqlite {
  const sqlite = new Database(path);
  sqlite.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
  return sqlite;
}

export function layoutOf(sqlite: Sqlite): number {
  return Number(sqlite.prepare("PRAGMA user_version").pluck().all()[0]);
}

/** Opens a table's file, making whatever it lacks. An index that is new is filled from the items that are there. */
export function openSqlite(path: string, indexes: Ordering[]): Sqlite {
  // SQLite gives its other files this one's permissions. Closing a file would drop its locks, hence only a new one.
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
  const sqlite = connect(path);
  try {
    if (layoutOf(sqlite) > LAYOUT_VERSION)
      throw new Error(`${path} was written by a newer Consort: upgrade to open it`);
    // A commit is in the system's hands when it returns, so it outlives the process. A power cut can lose the latest
    // commits, but never part of one. Deleted text is overwritten.
    sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
    sqlite.exec(
      "CREATE TABLE IF NOT EXISTS items (pk TEXT NOT NULL, sk TEXT NOT NULL, item TEXT NOT NULL, PRIMARY KEY (pk, sk))",
    );
    for (const { index, partitionKey, sortKey } of indexes) {
      const [partition, sort] = [columnOf(partitionKey), columnOf(sortKey)];
      const hasBoth = `${partition} IS NOT NULL AND ${sort} IS NOT NULL`;
      sqlite.exec(`CREATE INDEX IF NOT EXISTS ${index} ON items (${partition}, ${sort}, pk, sk) WHERE ${hasBoth}`);
    }
    sqlite.exec(`CREATE INDEX IF NOT EXISTS byExpiry ON items (${EXPIRY}) WHERE ${EXPIRY} IS NOT NULL`);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}
