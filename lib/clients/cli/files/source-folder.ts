import { isUtf8 } from "node:buffer";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { DEFAULT_FOLDER } from "../cli.ts";
import { refusal } from "../failure.ts";
import { unreadable } from "./text-file.ts";

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FILES = 10_000;
const MAX_BATCH_FILES = 500;
/** A request's 2 MB, less room for the longest commit message. */
const MAX_BATCH_BYTES = 2 * 1024 * 1024 - 8 * 1024;

/** `paths` are relative to `root`, with forward slashes. */
export type SourceFolder = { root: string; paths: string[] };
export type Skip = (file: string, reason: string) => void;

/** `.git`, or a data folder, which holds keys. */
export function isPrivate(name: string): boolean {
  return [".git", DEFAULT_FOLDER].includes(name.toLowerCase());
}

export async function requireFolder(root: string): Promise<void> {
  const found = await stat(root).catch(() => undefined);
  if (!found?.isDirectory()) throw refusal(400, `${root}: ${found ? "is a file, not a folder" : "no such folder"}`);
}

/** Follows no link, and leaves out what is private. */
export async function listFolder(root: string, dataFolder: string, skip: Skip): Promise<SourceFolder> {
  await requireFolder(root);
  const closed = await realpath(dataFolder).catch(() => dataFolder);
  const paths: string[] = [];

  async function walk(prefix: string): Promise<void> {
    const folder = join(root, prefix);
    const entries = await readdir(folder, { withFileTypes: true }).catch(refuse(folder));
    if ((await realpath(folder)) === closed) return;
    for (const entry of entries.filter(({ name }) => !isPrivate(name))) {
      const path = prefix + entry.name;
      if (entry.isDirectory()) await walk(`${path}/`);
      else if (entry.isFile()) paths.push(path);
      else skip(join(root, path), entry.isSymbolicLink() ? "is a symbolic link" : "is not an ordinary file");
      if (paths.length > MAX_FILES) throw refusal(413, `${root}: has more than the 10,000 files that a backlog holds`);
    }
  }
  await walk("");
  return { root, paths: paths.sort() };
}

function refuse(path: string): (error: unknown) => never {
  return (error: unknown): never => {
    throw unreadable(path, error);
  };
}

/** Each batch fits in one request. */
export async function* batchesOf({ root, paths }: SourceFolder, skip: Skip): AsyncGenerator<Map<string, string>> {
  let batch = new Map<string, string>();
  let batchBytes = 0;
  for (const path of paths) {
    const text = await readExactly(join(root, path), skip);
    if (text === undefined) continue;
    const bytes = Buffer.byteLength(JSON.stringify([path, text]));
    if (bytes > MAX_BATCH_BYTES) {
      skip(join(root, path), "is over the limit of 2 MB for a request, once it is escaped as JSON");
      continue;
    }
    if (batch.size === MAX_BATCH_FILES || batchBytes + bytes > MAX_BATCH_BYTES) {
      yield batch;
      batch = new Map();
      batchBytes = 0;
    }
    batch.set(path, text);
    batchBytes += bytes;
  }
  if (batch.size > 0) yield batch;
}

/** Keeps any byte order mark and the line endings. */
async function readExactly(file: string, skip: Skip): Promise<string | undefined> {
  const { size } = await stat(file).catch(refuse(file));
  const bytes = size > MAX_FILE_BYTES ? undefined : await readFile(file).catch(refuse(file));
  if (bytes && isUtf8(bytes) && !bytes.includes(0)) return bytes.toString("utf8");
  skip(file, bytes ? "is not UTF-8 text" : "is over the limit of 1 MB for a file");
  return undefined;
}
