import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Blobs } from "../platform.ts";
import { readIfPresent, writePrivate } from "./files.ts";

export function folderBlobs(root: string): Blobs {
  return {
    put: (key: string, bytes: Uint8Array): Promise<void> => writePrivate(join(root, key), bytes),
    get: (key: string): Promise<Uint8Array | undefined> => readIfPresent(join(root, key)),
    deleteFolder: (folder: string): Promise<void> => rm(join(root, folder), { recursive: true, force: true }),
  };
}
