import { z } from "zod";
import type { Storage } from "../../platform/platform.ts";
import { answerRuleSchema } from "../../protocol/answers.ts";
import { pinSchema } from "../../protocol/catalog/dataset-pins.ts";
import { storedProtocolSchema } from "../../protocol/schema.ts";
import { type Body, cachedReader, SMALL_INLINE_BYTES, writeBody } from "../../store/body.ts";

export const specSchema = z.object({
  protocol: storedProtocolSchema,
  input: z.record(z.string(), z.unknown()),
  /** The versions of its datasets that were current when it began. */
  pins: z.array(pinSchema).optional(),
  /** For an experiment's run, the rules that answer its requests. */
  answers: z.array(answerRuleSchema).optional(),
  /** Edges between peers that the draft had already lost when the run began. */
  staleEdges: z.array(z.string()).optional(),
});

/** What a run is pinned to. */
export type Spec = z.infer<typeof specSchema>;

export function writeSpec({ blobs }: Storage, runId: string, spec: Spec): Promise<Body> {
  return writeBody(blobs, ["run", runId], spec, SMALL_INLINE_BYTES);
}

/** Without the cache, every turn of a long chain would read and parse the whole protocol. */
export const readSpec = cachedReader(specSchema);
