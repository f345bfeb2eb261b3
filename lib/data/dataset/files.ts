import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Blobs } from "../../platform/platform.ts";
import type { Folder } from "../../store/body.ts";
import { writeTableFile } from "../../store/table-files.ts";
import type { StoredTable } from "../../store/tables.ts";
import { DataError, type TableFiles } from "../duckdb/files.ts";

// Moves tables between the bucket and the data Lambda's disk.

type StoredFile = StoredTable["train"];

const SCRATCH_PREFIX = "consort-data-";

/** A Lambda's disk outlives the invocation, so the folder is removed however `work` ends. */
export async function withScratch<T>(work: (dir: string) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(tmpdir(), SCRATCH_PREFIX));
  try {
    return await work(dir);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

/**
 * Removes what an invocation left when it ran out of time or memory: Lambda then restarts the process on the same disk.
 * Only for a caller that has the disk to itself, as a Lambda between invocations does.
 */
export async function clearScratch(): Promise<void> {
  const left = (await readdir(tmpdir())).filter((name) => name.startsWith(SCRATCH_PREFIX));
  for (const name of left) await rm(join(tmpdir(), name), { recursive: true, force: true });
}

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
