import middy from "@middy/core";
import type { Context, SQSBatchResponse, SQSEvent } from "aws-lambda";
import { advanceSweep } from "../lib/experiment/sweep/advance.ts";
import { sweepCheckSchema } from "../lib/experiment/sweep/message.ts";
import type { Platform } from "../lib/platform/platform.ts";
import { withRunKinds } from "./wiring.ts";

/** A message that fails goes back to the queue alone, and in the end to the dead-letter queue. */
export function dispatchHandler(host: Platform): (event: SQSEvent, context: Context) => Promise<SQSBatchResponse> {
  const platform = withRunKinds(host);
  return middy<SQSEvent, SQSBatchResponse>({ timeoutEarlyInMillis: 0 }).handler(async ({ Records }) => {
    const batchItemFailures: SQSBatchResponse["batchItemFailures"] = [];
    for (const { messageId, body } of Records) {
      try {
        await advanceSweep(platform, sweepCheckSchema.parse(JSON.parse(body)));
      } catch (error) {
        platform.log.error("A sweep's message failed", {
          messageId,
          error: error instanceof Error ? error.stack : String(error),
        });
        batchItemFailures.push({ itemIdentifier: messageId });
      }
    }
    return { batchItemFailures };
  });
}
