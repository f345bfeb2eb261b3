import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Blobs } from "../../platform/platform.ts";
import type { Folder } from "../../store/body.ts";
import { writeTableFile } from "../../store/table-files.ts";
import type { StoredTable } from "../../store/tables.ts";
import { DataError, type TableFiles } from "../duckdb/files.ts";

// Moves tables between the bucket and the data Lambda's disk.

type StoredFile = StoredTable["train"];

/** Each call gets a folder of its own under `dir`. With "train", the test half never reaches the disk. */
export async function fetchTable(
  blobs: Blobs,
  { train, test, ...description }: StoredTable,
  dir: string,
  halves: "train" | "both",
): Promise<TableFiles> {
  const folder = await mkdtemp(join(dir, "table-"));
  return {
    ...description,
    train: await fetchFile(blobs, train, join(folder, "train.parquet")),
    ...(test && halves === "both" && { test: await fetchFile(blobs, test, join(folder, "test.parquet")) }),
  };
}

async function fetchFile(blobs: Blobs, { blob }: StoredFile, path: string): Promise<string> {
  if (await blobs.getFile(blob, path)) return path;
  throw new DataError("This table's data is gone: its dataset was deleted after the run began");
}

export async function storeTable(blobs: Blobs, folder: Folder, files: TableFiles): Promise<StoredTable> {
  const { train, test, ...description } = files;
  return {
    ...description,
    train: await writeTableFile(blobs, folder, train),
    ...(test !== undefined && { test: await writeTableFile(blobs, folder, test) }),
  };
}
