import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Platform } from "../../platform/platform.ts";
import { awaitStop } from "../../platform/polling.ts";
import { FORMAT } from "../../store/record.ts";
import { changeUpkeep, getUpkeep, type UpkeepRecord } from "../../store/upkeep.ts";
import { IN_REQUEST } from "./limits.ts";

// An experiment's upkeep is what may outlast a request: refreshing its snapshot, or deleting it. One execution at a
// time does it, on the `dataset` machine, where the data function refreshes and the finish function deletes.

export const upkeepEventSchema = z.object({
  version: z.literal(1),
  experiment: z.string(),
  id: z.string(),
  epoch: z.number(),
});
export type UpkeepEvent = z.infer<typeof upkeepEventSchema>;

/** Makes sure that an execution is at work, and returns the record with this request's number as `asked`. */
export async function requestUpkeep(platform: Platform, name: string): Promise<UpkeepRecord | undefined> {
  const fresh = { format: FORMAT, id: randomBytes(12).toString("hex"), epoch: 0, asked: 0, answered: 0 } as const;
  const asked = await changeUpkeep(platform, name, (now = fresh) => ({ ...now, asked: now.asked + 1 }));
  if (!asked || (await start(platform, name, asked))) return asked;
  // That execution has died, run out of time, or just finished.
  const next = await changeUpkeep(platform, name, (now) =>
    now?.id === asked.id && now.epoch === asked.epoch ? { ...now, epoch: now.epoch + 1 } : undefined,
  );
  if (next) await start(platform, name, next);
  return asked;
}

function start({ workflows }: Platform, experiment: string, { id, epoch }: UpkeepRecord): Promise<boolean> {
  const event: UpkeepEvent = { version: 1, experiment, id, epoch };
  return workflows.start("dataset", `experiment_${id}-${epoch}`, event);
}

/** Requests upkeep and waits a little. Undefined unless it is done by then, or if it has deleted the experiment. */
export async function awaitUpkeep(platform: Platform, name: string): Promise<UpkeepRecord | undefined> {
  const request = await requestUpkeep(platform, name);
  if (!request) return undefined;
  const isAwaited = (now?: UpkeepRecord): boolean => now?.id === request.id && now.answered < request.asked;
  const last = await awaitStop(platform, IN_REQUEST.waitSeconds, () => getUpkeep(platform, name), isAwaited);
  return last?.id === request.id && !isAwaited(last) ? last : undefined;
}
