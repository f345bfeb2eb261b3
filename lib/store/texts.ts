import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Blobs } from "../platform/platform.ts";
import { applyDelta, type Delta, deltaBetween, deltaSchema } from "./delta.ts";
import { sha256 } from "./hash.ts";

// A text in a blob: whole, or as a delta on another blob, which may itself be a delta.

const DELTA_SUFFIX = ".delta";

const deltaBlobSchema = z.object({ base: z.string(), delta: deltaSchema });

/** One blob of a chain, which starts with a whole text. `size` is the blob's length. */
type Layer = { key: string; size: number; base?: string; delta: Delta };

/** Successive versions share most of their chains, and a key names its content. */
const layers = new LRUCache<string, Layer>({
  max: 2000,
  maxSize: 16 * 1024 * 1024,
  sizeCalculation: ({ size }) => size,
});

export function isDeltaKey(key: string): boolean {
  return key.endsWith(DELTA_SUFFIX);
}

export async function readText(blobs: Blobs, key: string): Promise<string> {
  return isDeltaKey(key) ? textOf(await readChain(blobs, key)) : readBlob(blobs, key);
}

/** Returns the text's key. `like` is the key of a text that it may mostly repeat. */
export async function writeText(blobs: Blobs, folder: string, text: string, like?: string): Promise<string> {
  const chain = like === undefined ? [] : await readChain(blobs, like);
  const before = textOf(chain);
  if (like !== undefined && before === text) return like;
  const delta = deltaOn(chain, before, text);
  const key = `${folder}/${sha256(delta ?? text)}${delta === undefined ? ".json" : DELTA_SUFFIX}`;
  await blobs.put(key, Buffer.from(delta ?? text));
  return key;
}

/**
 * A delta replaces those before it that are under twice its size, so sizes halve along a chain. A read then
 * takes at most log2 of the text's length in blobs, and a change is stored again a logarithmic number of times.
 * Returns undefined if half of the text is new, as it is then better stored whole.
 */
function deltaOn(chain: readonly Layer[], before: string, text: string): string | undefined {
  const kept = [...chain];
  for (let base = kept.at(-1); base; base = kept.at(-1)) {
    const delta = deltaBetween(kept.length === chain.length ? before : textOf(kept), text);
    const blob = JSON.stringify({ base: base.key, delta });
    if (2 * blob.length > text.length) return undefined;
    if (2 * blob.length <= base.size) return blob;
    // Sizes are added up to guess how far the merge goes, which saves comparing the text with every version.
    for (let size = blob.length; 2 * size > (kept.at(-1)?.size ?? Infinity); ) size += kept.pop()?.size ?? 0;
  }
  return undefined;
}

function textOf(chain: readonly Layer[]): string {
  return chain.reduce((text, { delta }) => applyDelta(text, delta), "");
}

async function readChain(blobs: Blobs, key: string): Promise<Layer[]> {
  const layer = layers.get(key) ?? (await readLayer(blobs, key));
  return [...(layer.base === undefined ? [] : await readChain(blobs, layer.base)), layer];
}

async function readLayer(blobs: Blobs, key: string): Promise<Layer> {
  const blob = await readBlob(blobs, key);
  const content = isDeltaKey(key) ? deltaBlobSchema.parse(JSON.parse(blob)) : { delta: [blob] };
  const layer = { key, size: blob.length, ...content };
  layers.set(key, layer);
  return layer;
}

async function readBlob(blobs: Blobs, key: string): Promise<string> {
  const bytes = await blobs.get(key);
  if (!bytes) throw new Error(`The stored object ${key} is missing`);
  return new TextDecoder().decode(bytes);
}
