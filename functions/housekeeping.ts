import middy from "@middy/core";
import type { Context } from "aws-lambda";
import { z } from "zod";
import type { Platform } from "../lib/platform/platform.ts";
import { keepHouse } from "../lib/run/housekeeping.ts";

const eventSchema = z.object({ retentionDays: z.number().positive().optional() });

/** Time to finish the run in hand. */
const MARGIN_MS = 10_000;

export function housekeepingHandler(platform: Platform): (event: unknown, context: Context) => Promise<void> {
  return middy<unknown, void>({ timeoutEarlyInMillis: 0 }).handler((event, context) =>
    keepHouse(platform, {
      ...eventSchema.parse(event),
      hasTime: () => context.getRemainingTimeInMillis() > MARGIN_MS && !platform.closing.aborted,
    }),
  );
}
