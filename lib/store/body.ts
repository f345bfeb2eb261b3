import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Blobs, Storage } from "../platform/platform.ts";
import { type Folder, folderPath } from "./layout.ts";
import { isDeltaKey, readText, writeText } from "./texts.ts";

/**
 * A JSON document inside an item: the text itself, or the blob that holds it. As text it keeps the order of its
 * keys and any depth of nesting, which DynamoDB's maps don't.
 */
export const bodySchema = z.union([z.string(), z.object({ blob: z.string() })]);
export type { Folder };
export type Body = z.infer<typeof bodySchema>;

const INLINE_BYTES = 32 * 1024;

/** The limit for items that are often read without their body, since a read is billed for the whole item. */
export const SMALL_INLINE_BYTES = 2 * 1024;

/**
 * Blobs are named by their content, so writing one twice is harmless. `like` is an earlier body of the same folder
 * that this one may mostly repeat. The blob may then be a delta, and a record that holds it must be format 2.
 */
export async function writeBody(
  blobs: Blobs,
  folder: Folder,
  value: unknown,
  inlineBytes: number = INLINE_BYTES,
  like?: Body,
): Promise<Body> {
  const text = JSON.stringify(value);
  if (Buffer.byteLength(text) <= inlineBytes) return text;
  const path = folderPath(folder);
  // A folder is deleted whole, so a delta never outlives a base in its own.
  const hasBase = typeof like === "object" && like.blob.startsWith(`${path}/`);
  return { blob: await writeText(blobs, path, text, hasBase ? like.blob : undefined) };
}

/** Format 1 has no deltas. */
export function isDelta(body: Body | undefined): boolean {
  return typeof body === "object" && isDeltaKey(body.blob);
}

export async function readBodyText(blobs: Blobs, body: Body): Promise<string> {
  return typeof body === "string" ? body : readText(blobs, body.blob);
}

export async function readBody<T>(blobs: Blobs, body: Body, schema: z.ZodType<T>): Promise<T> {
  return schema.parse(JSON.parse(await readBodyText(blobs, body)));
}

/** A reader that caches what it parses. Bodies are named by their content, so the cache never goes stale. */
export function cachedReader<T extends object>(schema: z.ZodType<T>): (storage: Storage, body: Body) => Promise<T> {
  const parsed = new LRUCache<string, T>({ max: 500, maxSize: 32 * 1024 * 1024 });
  return async ({ blobs }, body) => {
    const key = typeof body === "string" ? body : body.blob;
    const cached = parsed.get(key);
    if (cached) return cached;
    const text = await readBodyText(blobs, body);
    const value = schema.parse(JSON.parse(text));
    parsed.set(key, value, { size: text.length });
    return value;
  };
}
