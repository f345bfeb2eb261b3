import { z } from "zod";
import { nameSchema } from "../../base/names.ts";
import { newRunSchema } from "../../engine/run/start.ts";
import { sweepOptionsSchema } from "../../experiment/sweep/options.ts";
import { cronProblem, isTimezone } from "../../platform/cron.ts";
import { actorSchema } from "../../store/record.ts";
import { backlogActionSchema } from "../../store/runs.ts";
import { tickSchema } from "../../store/schedules.ts";

/** A tick makes no comparison, so it takes no baseline. */
export const sweepTargetSchema = z
  .strictObject({ experiment: nameSchema, ...sweepOptionsSchema.shape })
  .omit({ baseline: true });
export const runTargetSchema = z.strictObject(newRunSchema.shape).pick({ protocol: true, input: true, tags: true });

export const backlogTargetSchema = z.strictObject({
  backlog: nameSchema,
  action: backlogActionSchema.default("run"),
  tags: newRunSchema.shape.tags,
});

export const targetSchema = z.union([sweepTargetSchema, runTargetSchema, backlogTargetSchema]);
export type Target = z.infer<typeof targetSchema>;

const timingShape = {
  cron: z
    .string()
    .max(256)
    .superRefine((cron, context) => {
      const message = cronProblem(cron);
      if (message) context.addIssue({ code: "custom", message });
    })
    .describe("Five-field Unix cron. The day or the weekday must be *"),
  timezone: z.string().max(50).refine(isTimezone, "must be an IANA time zone, such as Europe/Paris").default("UTC"),
};

/** The target is parsed once its kind is known, so that only that kind's problems are reported. */
export const scheduleRequestSchema = z.strictObject({ ...timingShape, target: z.record(z.string(), z.unknown()) });
export type ScheduleRequest = z.infer<typeof scheduleRequestSchema>;

export const newScheduleSchema = z.strictObject({ ...timingShape, target: targetSchema }).meta({ id: "NewSchedule" });

export const scheduleSchema = z
  .object({
    name: z.string(),
    cron: z.string(),
    timezone: z.string(),
    target: targetSchema,
    nextAt: z.string().nullable(),
    ticks: z.array(tickSchema).describe("The most recent, newest first"),
    updatedAt: z.string(),
    updatedBy: actorSchema,
  })
  .meta({ id: "Schedule" });
export type Schedule = z.infer<typeof scheduleSchema>;
