import { z } from "zod";
import { actorSchema } from "../../store/record.ts";
import { runErrorSchema, runStatusSchema } from "../../store/runs.ts";
import type { SweepRecord } from "../../store/sweeps.ts";
import { addDollars } from "../../store/usage.ts";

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
    saved: z
      .object({ calls: z.int(), costUsd: z.number().nullable() })
      .optional()
      .describe("The calls that its runs took over from each other under `share`, and what they would have cost"),
    stoppedEarly: z
      .object({
        runs: z.int().describe("The runs that it started"),
        of: z.int(),
        savedRuns: z.int().describe("The runs that it left, which stay pending"),
        savedUsd: z.number().nullable().describe("Estimated from the mean cost of its runs"),
        looks: z.int(),
      })
      .optional()
      .describe("Set if the answer was known before the end"),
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
  return sweepSchema.parse({
    ...sweep,
    ...absent,
    stoppedEarly: earlyStopOf(sweep),
    running,
    unfinished: sweep.next - running - sweep.finished,
  });
}

function earlyStopOf(
  sweep: Pick<SweepRecord, "stoppedEarly" | "stop" | "next" | "total" | "costUsd">,
): z.infer<typeof sweepSchema>["stoppedEarly"] {
  const { stoppedEarly, stop, next: runs, total, costUsd } = sweep;
  const savedRuns = total - runs;
  const savedUsd = costUsd === null || runs === 0 ? null : addDollars(0, (costUsd * savedRuns) / runs);
  return stoppedEarly && { runs, of: total, savedRuns, savedUsd, looks: stop?.taken ?? 0 };
}
