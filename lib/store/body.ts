import { z } from "zod";
import type { Blobs } from "../platform/platform.ts";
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

export async function readBodyText(blobs: Blobs, body: Body): Promise<string> {
  if (typeof body === "string") return body;
  const bytes = await blobs.get(body.blob);
  if (!bytes) throw new Error(`The stored object ${body.blob} is missing`);
  return new TextDecoder().decode(bytes);
}

export async function readBody<T>(blobs: Blobs, body: Body, schema: z.ZodType<T>): Promise<T> {
  return schema.parse(JSON.parse(await readBodyText(blobs, body)));
}
