import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { type Body, cachedReader, SMALL_INLINE_BYTES, writeBody } from "./body.ts";
import { sha256 } from "./hash.ts";
import { FOLDERS } from "./layout.ts";

// A backlog's files. Each is stored once under its hash, and a tree only lists them.

const fileSchema = z.object({ hash: z.string(), bytes: z.number() });
export type StoredFile = z.infer<typeof fileSchema>;

/** A path and what it now holds, or null where the file was deleted. */
export const fileChangeSchema = z.tuple([z.string(), fileSchema.nullable()]);
export type FileChange = z.infer<typeof fileChangeSchema>;

export type Tree = ReadonlyMap<string, StoredFile>;

export const readTree = cachedReader<Tree>(
  z.array(z.tuple([z.string(), fileSchema])).transform((files) => new Map(files)),
);

/** `before` is the tree that this one was made from. */
export function writeTree({ blobs }: Storage, backlog: string, tree: Tree, before: Body): Promise<Body> {
  const files = [...tree].sort(([a], [b]) => (a < b ? -1 : 1));
  return writeBody(blobs, ["backlog", backlog], files, SMALL_INLINE_BYTES, before);
}

function keyOf(backlog: string, hash: string): string {
  return `${FOLDERS.backlog(backlog)}/files/${hash}`;
}

export async function writeFile({ blobs }: Storage, backlog: string, text: string): Promise<StoredFile> {
  const bytes = Buffer.from(text);
  const hash = sha256(bytes);
  await blobs.put(keyOf(backlog, hash), bytes);
  return { hash, bytes: bytes.length };
}

export async function readFile({ blobs }: Storage, backlog: string, { hash }: StoredFile): Promise<string> {
  const bytes = await blobs.get(keyOf(backlog, hash));
  if (!bytes) throw new Error(`The stored object ${keyOf(backlog, hash)} is missing`);
  return Buffer.from(bytes).toString();
}
