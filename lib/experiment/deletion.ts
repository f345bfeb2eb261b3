import { Refusal } from "../base/refusal.ts";
import type { Platform } from "../platform/platform.ts";
import { reconcileEach } from "../platform/reconcile.ts";
import {
  changeExperimentRecord,
  deleteExperimentRecords,
  type ExperimentRecord,
  holdsMoreThan,
  listDeletedExperiments,
} from "../store/experiments.ts";
import { formatOf } from "../store/record.ts";
import { getUpkeep } from "../store/upkeep.ts";
import { refuseWhileSweeping, requireExperiment } from "./definition.ts";
import { IN_REQUEST } from "./results/limits.ts";
import { awaitUpkeep, requestUpkeep } from "./results/upkeep.ts";

/** The experiment's runs are kept. A large one is marked, which hides it, and is removed in the background. */
export async function deleteExperiment(platform: Platform, name: string): Promise<void> {
  const refuseIfInUse = async (record: ExperimentRecord): Promise<void> => {
    if (record.locked) throw new Refusal("conflict", `"${name}" is locked; put it with locked: false first`);
    await refuseWhileSweeping(platform, record);
  };
  await refuseIfInUse(await requireExperiment(platform, name));
  // With a snapshot, an interrupted deletion would go on showing results that are gone.
  if (!(await getUpkeep(platform, name)) && !(await holdsMoreThan(platform, name, IN_REQUEST))) {
    return deleteExperimentRecords(platform, name);
  }
  await changeExperimentRecord(platform, name, async (current) => {
    if (!current) return undefined;
    await refuseIfInUse(current);
    return { ...current, format: formatOf(true), deletedAt: new Date().toISOString() };
  });
  await awaitUpkeep(platform, name);
}

/** Makes sure that every deletion has an execution at work on it. */
export function reconcileExperiments(platform: Platform, hasTime: () => boolean): Promise<void> {
  const deleted = listDeletedExperiments(platform);
  return reconcileEach(platform, "experiment", deleted, hasTime, ({ name }) => requestUpkeep(platform, name));
}
