import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const SCRATCH_PREFIX = "consort-data-";

/** A new folder in `parent`. A Lambda's disk outlives the invocation, so it is removed however `work` ends. */
export async function withScratch<T>(parent: string, work: (folder: string) => Promise<T>): Promise<T> {
  await mkdir(parent, { recursive: true });
  const folder = await mkdtemp(resolve(parent, SCRATCH_PREFIX));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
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
