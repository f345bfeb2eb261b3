import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Blobs, Storage } from "../platform/platform.ts";
import { sha256 } from "./hash.ts";

/**
 * A JSON document inside an item: the text itself, or the blob that holds it. As text it keeps the order of its
 * keys and any depth of nesting, which DynamoDB's maps don't.
 */
export const bodySchema = z.union([z.string(), z.object({ blob: z.string() })]);
export type Body = z.infer<typeof bodySchema>;

const INLINE_BYTES = 32 * 1024;

/** For items that are read often without their body, since a read is billed on the whole item. */
export const SMALL_INLINE_BYTES = 2 * 1024;

/** Blobs are named by their content, so writing one twice is harmless. */
export async function writeBody(
  blobs: Blobs,
  folder: string,
  value: unknown,
  inlineBytes: number = INLINE_BYTES,
): Promise<Body> {
  const text = JSON.stringify(value);
  if (Buffer.byteLength(text) <= inlineBytes) return text;
  const blob = `${folder}/${sha256(text)}.json`;
  await blobs.put(blob, Buffer.from(text));
  return { blob };
}

async function readBodyText(blobs: Blobs, body: Body): Promise<string> {
  if (typeof body === "string") return body;
  const bytes = await blobs.get(body.blob);
  if (!bytes) throw new Error(`The stored object ${body.blob} is missing`);
  return new TextDecoder().decode(bytes);
}

export async function readBody<T>(blobs: Blobs, body: Body, schema: z.ZodType<T>): Promise<T> {
  return schema.parse(JSON.parse(await readBodyText(blobs, body)));
}

/** Reads bodies that are named by their content, and so never go stale, at most once while they are in use. */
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
