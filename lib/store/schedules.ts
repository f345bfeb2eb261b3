import { z } from "zod";
import { fileSchema } from "../base/file-schema.ts";
import type { Storage } from "../platform/platform.ts";
import { bodySchema } from "./body.ts";
import { FOLDERS, KEYS } from "./layout.ts";
import { actorSchema, formatSchema, namedRecords } from "./record.ts";

export const tickSchema = z
  .object({
    scheduledTime: z.string(),
    outcome: z.enum(["started", "skipped", "refused"]),
    runId: z.string().optional().describe("The run that it started"),
    sweepId: z.string().optional().describe("The sweep that it started"),
    cause: z.string().optional().describe("Why it started nothing"),
  })
  .meta({ id: "Tick" });
export type Tick = z.infer<typeof tickSchema>;

const scheduleRecordSchema = z.object({
  format: formatSchema,
  name: z.string(),
  cron: z.string(),
  timezone: z.string(),
  target: bodySchema,
  /** Format 2. By input, the files in its folder that its runs are given. */
  files: z.record(z.string(), fileSchema).optional(),
  /** The most recent, newest first. */
  ticks: z.array(tickSchema),
  /** Kept apart from the ticks, since a long run may outlast the tick that started it. */
  lastRunId: z.string().optional(),
  updatedAt: z.string(),
  updatedBy: actorSchema,
});
export type ScheduleRecord = z.infer<typeof scheduleRecordSchema>;

const schedules = namedRecords(KEYS.schedule, scheduleRecordSchema);
export const getScheduleRecord = schedules.get;
export const changeScheduleRecord = schedules.change;
export const listScheduleRecords = schedules.list;

/** The record goes first, so that no schedule is ever listed without its target. */
export async function deleteScheduleRecord({ table, blobs }: Storage, name: string): Promise<void> {
  await table.delete(KEYS.schedule(name));
  await blobs.deleteFolder(FOLDERS.schedule(name));
}
