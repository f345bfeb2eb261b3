import type { Storage } from "../../platform/platform.ts";
import { deleteExperimentRecords, getExperimentOrRemains } from "../../store/experiments.ts";
import { deleteUpkeep, getUpkeep } from "../../store/upkeep.ts";
import type { UpkeepEvent } from "./upkeep.ts";

/** Removes a deleted experiment, and throws if the signal cuts that short. The data function may delete no item, so this is apart. */
export async function doDeletion(storage: Storage, event: UpkeepEvent, signal: AbortSignal): Promise<void> {
  const name = event.experiment;
  const upkeep = await getUpkeep(storage, name);
  if (upkeep?.id !== event.id || upkeep.epoch !== event.epoch) return;
  const experiment = await getExperimentOrRemains(storage, name);
  if (!experiment) await deleteUpkeep(storage, name);
  else if (experiment.deletedAt) await deleteExperimentRecords(storage, name, signal);
}
