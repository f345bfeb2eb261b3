import { z } from "zod";
import type { RunPlatform } from "../../engine/run/kind.ts";
import { isResumable } from "../../engine/run/stop.ts";
import { summaryOf } from "../../engine/run/summary.ts";
import { actorSchema } from "../../store/record.ts";
import { backlogActionSchema, type RunRecord, runErrorSchema, runStatusSchema } from "../../store/runs.ts";
import { summarySchema } from "../../store/summaries.ts";

export const runSchema = z
  .object({
    id: z.string(),
    protocol: z.string().describe("For a backlog's run, the backlog's name"),
    revision: z.number().int().describe("0 for a backlog's run"),
    backlog: z.string().optional(),
    action: backlogActionSchema.optional().describe("What a backlog's run does"),
    status: runStatusSchema,
    ...summarySchema.shape,
    error: runErrorSchema.nullable().describe("Why the run failed or is paused"),
    resumable: z.boolean().describe("Whether it is paused or failed in a way that `resume` carries on"),
    tags: z.record(z.string(), z.string()),
    createdAt: z.string(),
    createdBy: actorSchema,
    stoppedAt: z.string().nullable(),
    cancelledBy: actorSchema.optional(),
    resumedBy: actorSchema.optional(),
    resumeNote: z.string().nullable().optional().describe("The note that its last resume gave the agent"),
  })
  .meta({ id: "Run" });
export type Run = z.infer<typeof runSchema>;

export async function viewRun(platform: RunPlatform, run: RunRecord): Promise<Run> {
  const { id, protocol, revision, status, createdAt, createdBy, cancelledBy, resumedBy } = run;
  return {
    id,
    protocol,
    revision,
    backlog: run.backlog?.name,
    action: run.backlog?.action,
    status,
    ...(await summaryOf(platform, run)),
    error: run.error ?? null,
    resumable: isResumable(run),
    tags: Object.fromEntries(run.tags),
    createdAt,
    createdBy,
    stoppedAt: run.stoppedAt ?? null,
    cancelledBy,
    resumedBy,
    resumeNote: run.resumeNote ?? null,
  };
}
