import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { realpath, rename, rm, stat, writeFile } from "node:fs/promises";

/** Writes a file atomically, even if the disk fills. An existing file keeps its mode, and a symlink is followed. */
export async function replaceFile(path: string, content: string | Uint8Array): Promise<void> {
  const exists = existsSync(path);
  const [target, mode] = exists ? [await realpath(path), (await stat(path)).mode] : [path, undefined];
  const partial = `${target}.${randomUUID()}`;
  try {
    await writeFile(partial, content, { mode, flush: true });
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}
