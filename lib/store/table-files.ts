import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { Blobs } from "../platform/platform.ts";
import { type Folder, folderPath } from "./layout.ts";
import type { StoredTable } from "./tables.ts";

/** Stores a Parquet file under its hash, so storing it twice is harmless. */
export async function writeTableFile(blobs: Blobs, folder: Folder, path: string): Promise<StoredTable["train"]> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  const sha256 = hash.digest("hex");
  const blob = keyOf(folder, sha256);
  await blobs.putFile(blob, path);
  return { blob, sha256 };
}

export async function copyTableFile(
  blobs: Blobs,
  folder: Folder,
  { blob: from, sha256 }: StoredTable["train"],
): Promise<StoredTable["train"]> {
  const blob = keyOf(folder, sha256);
  await blobs.copy(from, blob);
  return { blob, sha256 };
}

function keyOf(folder: Folder, sha256: string): string {
  return `${folderPath(folder)}/${sha256}.parquet`;
}
