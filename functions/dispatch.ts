import middy from "@middy/core";
import type { Context, SQSBatchResponse, SQSEvent } from "aws-lambda";
import { advanceSweep } from "../lib/experiment/sweep/advance.ts";
import { sweepCheckSchema } from "../lib/experiment/sweep/message.ts";
import type { Platform } from "../lib/platform/platform.ts";
import { processBatch } from "./batch.ts";
import { withRunKinds } from "./wiring.ts";

export function dispatchHandler(host: Platform): (event: SQSEvent, context: Context) => Promise<SQSBatchResponse> {
  const platform = withRunKinds(host);
  return middy<SQSEvent, SQSBatchResponse>({ timeoutEarlyInMillis: 0 }).handler((event) =>
    processBatch(event, platform.log, {
      handle: (message) => advanceSweep(platform, sweepCheckSchema.parse(message)),
      inParallel: false,
      failure: "A sweep's message failed",
    }),
  );
}
