import { z } from "zod";
import type { Platform } from "../../platform/platform.ts";

/**
 * Asks for a sweep, or one of its jobs, to be checked. The stored records decide what happens, so a duplicate or late
 * message is harmless, and housekeeping replaces a lost one.
 */
export const sweepCheckSchema = z.object({ version: z.literal(1), sweepId: z.string(), job: z.number().optional() });
export type SweepCheck = z.infer<typeof sweepCheckSchema>;

export function enqueueSweepCheck({ queue }: Platform, sweepId: string, job?: number): Promise<void> {
  return queue.send({ version: 1, sweepId, job } satisfies SweepCheck);
}
