import { z } from "zod";
import type { Platform } from "../../platform/platform.ts";

/**
 * "Look at this sweep", or at one job of it. It carries no instruction, since the table says what is to be done:
 * so a message that is repeated or late is harmless, and housekeeping makes up for one that is lost.
 */
export const sweepCheckSchema = z.object({ version: z.literal(1), sweepId: z.string(), job: z.number().optional() });
export type SweepCheck = z.infer<typeof sweepCheckSchema>;

export function enqueueSweepCheck({ queue }: Platform, sweepId: string, job?: number): Promise<void> {
  return queue.send({ version: 1, sweepId, job } satisfies SweepCheck);
}
