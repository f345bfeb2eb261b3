import type { Storage } from "../platform/platform.ts";
import { readBody } from "../store/body.ts";
import { getExperimentRecord } from "../store/experiments.ts";
import { formatOf } from "../store/record.ts";
import { changeResult, deleteObservation, type Replicate } from "../store/results.ts";
import { keptMetrics } from "./design/metrics.ts";
import { observationSchema } from "./observation.ts";
import { readPlan } from "./plan.ts";

/** Leaves the run's result, if it has one, with the values of today's metrics and none of the text that they came from. */
export async function eraseObservation(
  storage: Storage,
  name: string,
  replicate: Replicate,
  runId: string,
): Promise<void> {
  const experiment = await getExperimentRecord(storage, name);
  if (!experiment) return;
  const result = await changeResult(storage, name, replicate, async (now) => {
    if (now?.runId !== runId || now.erased) return undefined;
    const { row, ...observed } = await readBody(storage.blobs, now.observation, observationSchema);
    const design = (await readPlan(storage, experiment.plan)).experiment;
    const kept = keptMetrics(design, { ...observed, status: now.status, judged: now.judged }, row);
    return {
      ...now,
      format: formatOf(true),
      observation: JSON.stringify({ ...observed, output: null, fields: {}, kept }),
      erased: { blob: typeof now.observation === "string" ? undefined : now.observation.blob },
    };
  });
  await deleteObservation(storage, name, runId, result?.runId === runId ? result.erased?.blob : undefined);
}
