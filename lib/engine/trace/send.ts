import { clip } from "../../base/phrases.ts";
import type { Platform } from "../../platform/platform.ts";
import type { OtlpConnection } from "../../providers/connection/otlp.ts";
import { getRunRecord } from "../../store/runs.ts";
import type { TraceOrder, TraceProgress } from "../../store/traces.ts";
import type { Failure } from "../event/post.ts";
import { type Batch, nextBatch } from "./batch.ts";
import { postSpans } from "./collector.ts";
import { ALL_CONTENT, NO_CONTENT } from "./content.ts";

/** Sends a stretch's next batch. Without `next`, there is nothing more to send. */
export async function sendBatch(
  platform: Platform,
  name: string,
  collector: OtlpConnection,
  order: TraceOrder,
): Promise<Failure | { next?: TraceProgress }> {
  const batch = await readBatch(platform, collector, order).catch((error: unknown) => ({
    failure: `The run could not be read: ${clip(String(error), 200)}`,
  }));
  if ("failure" in batch || batch.spans.length === 0) return batch;
  const posted = await postSpans(collector, batch.spans, platform.closing);
  if ("failure" in posted) return posted;
  if (posted.rejectedSpans > 0) {
    const fields = { collector: name, runId: order.runId, spans: batch.spans.length, rejected: posted.rejectedSpans };
    platform.log.error("A collector rejected some spans, which are not sent again", fields);
  }
  return batch;
}

/** Nothing more of a run leaves once it is deleted. */
async function readBatch(platform: Platform, collector: OtlpConnection, order: TraceOrder): Promise<Batch> {
  const run = await getRunRecord(platform, order.runId);
  if (!run || run.deleting || run.createdAt !== order.runCreatedAt) return { spans: [] };
  return nextBatch(platform, run, order, collector.includeContent ? ALL_CONTENT : NO_CONTENT);
}
