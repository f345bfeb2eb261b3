import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import type { Items, Ordering } from "../items.ts";
import { convertFolder, TABLE_FILE } from "./conversion.ts";
import { sqliteItems } from "./items.ts";
import { openSqlite } from "./sqlite.ts";

export type Database = { items: Items; close(): Promise<void> };

/** An empty LevelDB, opened for its lock. The system releases that however a process ends, and every release takes it. */
async function takeLock(path: string): Promise<ClassicLevel | undefined> {
  const lock = new ClassicLevel(path);
  try {
    await lock.open();
    return lock;
  } catch (error) {
    const cause = error instanceof Error ? error.cause : undefined;
    if (cause instanceof Error && "code" in cause && cause.code === "LEVEL_LOCKED") return undefined;
    throw cause ?? error;
  }
}

/** Opens the table in `folder`, which only this process may then write. Undefined if another has it open. */
export async function openDatabase(folder: string, indexes: Ordering[]): Promise<Database | undefined> {
  const lock = await takeLock(join(folder, "lock"));
  if (!lock) return undefined;
  try {
    await convertFolder(folder, indexes);
    const sqlite = openSqlite(join(folder, TABLE_FILE), indexes);
    return {
      items: sqliteItems(sqlite, indexes),
      async close(): Promise<void> {
        try {
          // The driver closes the file only once its statements are collected, so the log is emptied here.
          sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
        } catch {
          // On a full disk it stays as it is, and is read at the next start.
        }
        sqlite.close();
        await lock.close();
      },
    };
  } catch (error) {
    await lock.close();
    throw error;
  }
}
