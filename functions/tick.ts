import { z } from "zod";
import { nameSchema } from "../lib/base/names.ts";
import type { Platform } from "../lib/platform/platform.ts";
import { tick } from "../lib/service/schedule/tick.ts";
import { withRunKinds } from "./wiring.ts";

const eventSchema = z.object({
  version: z.literal(1),
  schedule: nameSchema,
  // One spelling for each instant, as it is compared and goes into an idempotency key.
  scheduledTime: z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString()),
});

/** A refusal is put on the schedule's record. Anything else is thrown, so that the tick is delivered again. */
export function tickHandler(host: Platform): (event: unknown, context?: unknown) => Promise<void> {
  const platform = withRunKinds(host);
  return async (event: unknown): Promise<void> => {
    const { schedule, scheduledTime } = eventSchema.parse(event);
    try {
      await tick(platform, schedule, scheduledTime);
    } catch (error) {
      const cause = error instanceof Error ? error.stack : String(error);
      platform.log.error("A tick failed", { schedule, scheduledTime, error: cause });
      throw error;
    }
  };
}
