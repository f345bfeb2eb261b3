import { Refusal } from "../../../lib/base/refusal.ts";
import type { Platform } from "../../../lib/platform/platform.ts";

/** What to tell a client of an error in a stream that has begun, where no status can. Only a refusal is quoted. */
export function reportFailure(platform: Platform, error: unknown): string {
  if (error instanceof Refusal) return error.message;
  platform.log.error("A stream failed", { error: error instanceof Error ? error.stack : String(error) });
  platform.measure({ InternalErrors: 1 });
  return "Consort could not go on with this stream, and its log has the cause. Send the request again.";
}
