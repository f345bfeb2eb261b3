import { BatchProcessor, EventType, processPartialResponse } from "@aws-lambda-powertools/batch";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import type { Log } from "../lib/platform/platform.ts";

type Consumer = {
  /** Returns false for a failure that it has logged itself. `isRepeat` if the queue has handed it over before. */
  handle(message: unknown, isRepeat: boolean): Promise<unknown>;
  inParallel: boolean;
  /** What the log says when `handle` throws. */
  failure: string;
};

/** A message that fails goes back to the queue alone, and in the end to the dead-letter queue. */
export function processBatch(event: SQSEvent, log: Log, consumer: Consumer): Promise<SQSBatchResponse> {
  async function handleRecord({ messageId, body, attributes }: SQSRecord): Promise<void> {
    try {
      if ((await consumer.handle(JSON.parse(body), Number(attributes.ApproximateReceiveCount) > 1)) !== false) return;
    } catch (error) {
      log.error(consumer.failure, { messageId, error: error instanceof Error ? error.stack : String(error) });
    }
    throw new Error(consumer.failure);
  }

  // A processor holds the state of one batch, and in local mode one process handles several at once.
  return processPartialResponse(event, handleRecord, new BatchProcessor(EventType.SQS), {
    processInParallel: consumer.inParallel,
    throwOnFullBatchFailure: false,
  });
}
