import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { KEYS } from "./layout.ts";
import { changeRecord, type Edit, formatSchema, getRecord } from "./record.ts";

/** An experiment's work in the background. Losing it loses only a cache, so it needs no new format. */
const upkeepRecordSchema = z.object({
  format: formatSchema,
  /** With `epoch`, it names the one execution that does the work. An experiment made anew gets another. */
  id: z.string(),
  epoch: z.number(),
  /** Counts requests for work. The snapshot has every change that was made before request number `answered`. */
  asked: z.number(),
  answered: z.number(),
  snapshot: z.string().optional(),
});
export type UpkeepRecord = z.infer<typeof upkeepRecordSchema>;

export function getUpkeep({ table }: Storage, name: string): Promise<UpkeepRecord | undefined> {
  return getRecord(table, KEYS.upkeep(name), upkeepRecordSchema);
}

export function changeUpkeep(
  { table }: Storage,
  name: string,
  edit: Edit<UpkeepRecord>,
): Promise<UpkeepRecord | undefined> {
  return changeRecord(table, KEYS.upkeep(name), upkeepRecordSchema, edit);
}

export function deleteUpkeep({ table }: Storage, name: string): Promise<void> {
  return table.delete(KEYS.upkeep(name));
}
