import { statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { z } from "zod";
import type { Ordering } from "../items.ts";
import { writePrivate } from "./files.ts";
import { openSqlite, type Sqlite } from "./sqlite.ts";

// Earlier releases kept the table in LevelDB, under `table/`. It is copied, verified, and only then put out of use:
//   1. `table.db.new` is built and compared with `table/`, which is still the table.
//   2. `table/` is renamed to `table.old/`, and a note takes its name, on which an earlier release stops.
//   3. `table.db.new` is renamed to `table.db`, which is the table from then on.
//   4. `table.old/` is deleted.
// After a crash before step 3 all is done again, from whichever of the two folders is there.

export const TABLE_FILE = "table.db";

const NOTE =
  "The table is in table.db. This file keeps an earlier release of Consort from starting an empty one here.\n";

/** LevelDB's keys for the items, which leaves out the indexes' entries. */
const ITEM_KEYS = { gt: "item-consort~", lt: "item-consort\x7f" };

const keySchema = z.object({ pk: z.object({ S: z.string() }), sk: z.object({ S: z.string() }) });

/** Leaves the folder with its table in SQLite, or with none. The caller holds the folder's lock. */
export async function convertFolder(folder: string, indexes: Ordering[]): Promise<void> {
  const [table, released, retired] = [join(folder, TABLE_FILE), join(folder, "table"), join(folder, "table.old")];
  const isConverted = statOf(table) !== undefined;
  const isReleased = statOf(released)?.isDirectory() ?? false;
  const isRetired = statOf(retired) !== undefined;
  if (isReleased && (isConverted || isRetired)) {
    const other = isConverted ? table : retired;
    throw new Error(`Both ${released} and ${other} hold a table. Move the one that you don't want out of the folder.`);
  }

  const built = !isConverted && (isReleased || isRetired) ? `${table}.new` : undefined;
  if (built) await build(isReleased ? released : retired, built, indexes);
  if (isReleased) await rename(released, retired);
  if (statOf(released) === undefined) await writePrivate(released, NOTE);
  if (built) {
    await rename(built, table);
    // Or a power cut could keep the deletion and lose the rename.
    if (process.platform !== "win32") await sync(folder, "r");
  }
  await rm(retired, { recursive: true, force: true });
}

function statOf(path: string): ReturnType<typeof statSync> {
  return statSync(path, { throwIfNoEntry: false });
}

async function sync(path: string, flags: string): Promise<void> {
  const file = await open(path, flags);
  await file.sync().finally(() => file.close());
}

async function build(source: string, target: string, indexes: Ordering[]): Promise<void> {
  const discard = (): Promise<unknown> =>
    Promise.all(["", "-wal", "-shm", "-journal"].map((ending) => rm(target + ending, { force: true })));
  await discard();
  const level = new ClassicLevel(source, { createIfMissing: false });
  let sqlite: Sqlite | undefined;
  try {
    await level.open();
    sqlite = openSqlite(target, indexes);
    // All of it must be in the one file that is renamed.
    sqlite.exec("PRAGMA journal_mode = DELETE");
    await copy(level, sqlite);
    await verify(level, sqlite);
    await sync(target, "r+");
  } catch (error) {
    await discard();
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    throw new Error(`The table in ${source} could not be converted, and is as it was: ${cause}`, { cause });
  } finally {
    sqlite?.close();
    await level.close();
  }
}

async function* rowsOf(level: ClassicLevel): AsyncGenerator<[pk: string, sk: string, item: string]> {
  for await (const item of level.values(ITEM_KEYS)) {
    const { pk, sk } = keySchema.parse(JSON.parse(item));
    yield [pk.S, sk.S, item];
  }
}

async function copy(level: ClassicLevel, sqlite: Sqlite): Promise<void> {
  const insert = sqlite.prepare("INSERT INTO items VALUES (?, ?, ?)");
  sqlite.exec("BEGIN");
  for await (const row of rowsOf(level)) insert.run(row);
  sqlite.exec("COMMIT");
}

async function verify(level: ClassicLevel, sqlite: Sqlite): Promise<void> {
  const [integrity] = sqlite.prepare("PRAGMA integrity_check").pluck().all();
  if (integrity !== "ok") throw new Error(`the copy is damaged (${integrity})`);
  const select = sqlite.prepare("SELECT item FROM items WHERE pk = ? AND sk = ?").pluck();
  for await (const [pk, sk, item] of rowsOf(level)) {
    if (select.all([pk, sk])[0] !== item) throw new Error(`the item ${pk} ${sk} differs in the copy`);
  }
}
