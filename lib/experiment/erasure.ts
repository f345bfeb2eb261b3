import type { Storage } from "../platform/platform.ts";
import { readBody } from "../store/body.ts";
import { getExperimentRecord } from "../store/experiments.ts";
import { formatOf } from "../store/record.ts";
import { changeResult, deleteObservation, type Replicate } from "../store/results.ts";
import { keptMetrics } from "./design/metrics.ts";
import { observationSchema } from "./observation.ts";
import { readPlan } from "./plan.ts";

/** Erases the run's text from its result, if it has one, keeping the values of the current metrics. */
export async function eraseObservation(
  storage: Storage,
  name: string,
  replicate: Replicate,
  runId: string,
): Promise<void> {
  const experiment = await getExperimentRecord(storage, name);
  if (!experiment) return;
  const result = await changeResult(storage, name, replicate, async (current) => {
    if (current?.runId !== runId || current.erased) return undefined;
    const { row, ...observed } = await readBody(storage.blobs, current.observation, observationSchema);
    const design = (await readPlan(storage, experiment.plan)).experiment;
    const kept = keptMetrics(design, { ...observed, status: current.status, judged: current.judged }, row);
    return {
      ...current,
      format: formatOf(true),
      observation: JSON.stringify({ ...observed, output: null, fields: {}, kept }),
      erased: { blob: typeof current.observation === "string" ? undefined : current.observation.blob },
    };
  });
  await deleteObservation(storage, name, runId, result?.runId === runId ? result.erased?.blob : undefined);
}
