import middy from "@middy/core";
import type { Context, SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { deliver } from "../lib/engine/event/deliver.ts";
import { deliveryMessageSchema } from "../lib/engine/event/message.ts";
import type { Platform } from "../lib/platform/platform.ts";

/** A batch's messages are handled side by side, so that a slow receiver holds up no other. */
export function deliverHandler(platform: Platform): (event: SQSEvent, context: Context) => Promise<SQSBatchResponse> {
  async function isHandled({ messageId, body }: SQSRecord): Promise<boolean> {
    try {
      return await deliver(platform, deliveryMessageSchema.parse(JSON.parse(body)));
    } catch (error) {
      const cause = error instanceof Error ? error.stack : String(error);
      platform.log.error("A delivery's message failed", { messageId, error: cause });
      return false;
    }
  }

  return middy<SQSEvent, SQSBatchResponse>({ timeoutEarlyInMillis: 0 }).handler(async ({ Records }) => {
    const handled = await Promise.all(Records.map(isHandled));
    const failed = Records.filter((_, index) => !handled[index]);
    return { batchItemFailures: failed.map(({ messageId }) => ({ itemIdentifier: messageId })) };
  });
}
