import { statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { z } from "zod";
import { writePrivate } from "./files.ts";
import { LAYOUT_VERSION, layoutOf, type Sqlite, TABLE_FILE } from "./sqlite.ts";

// Earlier releases kept the table in LevelDB, under `table/`. It is put out of use only once its copy is verified:
//   1. Its items are copied into SQLite and compared. After a crash here `table/` is still the table, and is copied afresh.
//   2. `table/` is renamed to `table.old/`, and a note takes its name, on which an earlier release stops.
//   3. The SQLite file is marked as in use, and `table.old/` is deleted.

export const NOTE_FILE = "table";

const NOTE = `The table is in ${TABLE_FILE}. This file keeps an earlier release of Consort from starting an empty one here.\n`;

/** LevelDB's keys for the items, which leaves out the indexes' entries. */
const ITEM_KEYS = { gt: "item-consort~", lt: "item-consort\x7f" };

const keySchema = z.object({ pk: z.object({ S: z.string() }), sk: z.object({ S: z.string() }) });

/** Readies a folder's SQLite file for use, with any items of an earlier release. The caller holds the folder's lock. */
export async function convertFolder(folder: string, sqlite: Sqlite): Promise<void> {
  const [released, retired] = [join(folder, NOTE_FILE), join(folder, "table.old")];
  const isInUse = layoutOf(sqlite) > 0;
  if (statOf(released)?.isDirectory()) {
    if (isInUse || statOf(retired)) {
      const both = `Both ${released} and ${join(folder, TABLE_FILE)} hold a table`;
      throw new Error(`${both}. Move the one that you don't want out of the folder, with any table.old.`);
    }
    await copyFrom(released, sqlite);
    await rename(released, retired);
  }
  if (!statOf(released)) await writePrivate(released, NOTE);
  if (!isInUse) sqlite.exec(`PRAGMA user_version = ${LAYOUT_VERSION}`);
  await rm(retired, { recursive: true, force: true });
}

/** Whether the folder's table is in SQLite. */
export function isConverted(folder: string): boolean {
  return statOf(join(folder, NOTE_FILE))?.isFile() ?? false;
}

function statOf(path: string): ReturnType<typeof statSync> {
  return statSync(path, { throwIfNoEntry: false });
}

async function copyFrom(source: string, sqlite: Sqlite): Promise<void> {
  const level = new ClassicLevel(source, { createIfMissing: false });
  try {
    await level.open();
    await copy(level, sqlite);
    // This waits for the disk, so that a power cut can't keep the old table's deletion and lose the copy.
    sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    await verify(level, sqlite);
  } catch (error) {
    if (sqlite.inTransaction) sqlite.exec("ROLLBACK");
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    throw new Error(`The table in ${source} could not be converted, and is as it was: ${cause}`, { cause });
  } finally {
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
  sqlite.exec("BEGIN; DELETE FROM items");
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
