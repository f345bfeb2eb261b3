import { z } from "zod";
import { actorSchema } from "../../store/record.ts";
import { runErrorSchema, runStatusSchema } from "../../store/runs.ts";
import type { SweepRecord } from "../../store/sweeps.ts";

export const sweepSchema = z
  .object({
    id: z.string(),
    experiment: z.string(),
    status: runStatusSchema,
    total: z.number().int(),
    finished: z.number().int().describe("The failed included"),
    failed: z.number().int(),
    withFailedNodes: z.int().optional().describe("Runs that gave a result although a node failed, if any"),
    unfinished: z
      .number()
      .int()
      .describe("Cut short by the cap, a cancel or the platform. The next sweep continues them"),
    running: z.number().int(),
    concurrency: z.number().int(),
    costUsd: z.number().nullable().describe("Spent by the replicates that have ended, judges included"),
    capUsd: z.number().nullable(),
    scripted: z.boolean(),
    error: runErrorSchema.nullable().describe("Why it is paused, or stopped short"),
    createdAt: z.string(),
    createdBy: actorSchema,
    stoppedAt: z.string().nullable(),
  })
  .meta({ id: "Sweep" });

export function viewSweep({ capUsd, error, stoppedAt, ...sweep }: SweepRecord): z.infer<typeof sweepSchema> {
  const absent = { capUsd: capUsd ?? null, error: error ?? null, stoppedAt: stoppedAt ?? null };
  const running = sweep.inFlight.length;
  return sweepSchema.parse({ ...sweep, ...absent, running, unfinished: sweep.next - running - sweep.finished });
}
