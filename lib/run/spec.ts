import { LRUCache } from "lru-cache";
import { z } from "zod";
import { pinSchema } from "../dataset/pins.ts";
import type { Storage } from "../platform/platform.ts";
import { protocolSchema } from "../protocol/schema.ts";
import { type Body, readBodyText, SMALL_INLINE_BYTES, writeBody } from "../store/body.ts";
import { FOLDERS } from "../store/layout.ts";
import type { RunRecord } from "../store/runs.ts";

const specSchema = z.object({
  protocol: protocolSchema,
  input: z.record(z.string(), z.unknown()),
  /** The versions of its datasets that were current when it began. */
  pins: z.array(pinSchema).optional(),
  /** Edges between peers that the draft had already lost when the run began. */
  staleEdges: z.array(z.string()).optional(),
});

/** What a run is pinned to. */
export type Spec = z.infer<typeof specSchema>;

// Keyed by content, so never stale. Without it, every turn of a long chain would read and parse the whole protocol.
const parsed = new LRUCache<string, Spec>({ max: 500, maxSize: 32 * 1024 * 1024 });

export function writeSpec({ blobs }: Storage, runId: string, spec: Spec): Promise<Body> {
  return writeBody(blobs, FOLDERS.run(runId), spec, SMALL_INLINE_BYTES);
}

export async function readSpec({ blobs }: Storage, body: RunRecord["spec"]): Promise<Spec> {
  const key = typeof body === "string" ? body : body.blob;
  const cached = parsed.get(key);
  if (cached) return cached;
  const text = await readBodyText(blobs, body);
  const spec = specSchema.parse(JSON.parse(text));
  parsed.set(key, spec, { size: text.length });
  return spec;
}
