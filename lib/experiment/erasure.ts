import type { Platform } from "../platform/platform.ts";
import { readBody } from "../store/body.ts";
import { getExperimentRecord } from "../store/experiments.ts";
import { formatOf } from "../store/record.ts";
import {
  changeResult,
  deleteObservation,
  type Measured,
  measuredOf,
  type Replicate,
  type ResultRecord,
  replicatePosition,
} from "../store/results.ts";
import { readSnapshot } from "../store/snapshots.ts";
import { getUpkeep } from "../store/upkeep.ts";
import { type Measure, measuresOf } from "./design/metrics.ts";
import { observationSchema, type StoredObservation } from "./observation.ts";
import { readPlan } from "./plan.ts";
import { measure, subjectOf } from "./results/measure.ts";
import { awaitUpkeep } from "./results/upkeep.ts";

/**
 * Erases the run's text from its result, if it has one, keeping the values of the current metrics. False, with nothing
 * erased, while a script has yet to give one of them.
 */
export async function eraseObservation(
  platform: Platform,
  name: string,
  replicate: Replicate,
  runId: string,
): Promise<boolean> {
  const experiment = await getExperimentRecord(platform, name);
  if (!experiment) return true;
  const result = await changeResult(platform, name, replicate, async (current) => {
    if (current?.runId !== runId || current.erased) return undefined;
    const stored = await readBody(platform.blobs, current.observation, observationSchema);
    const measures = measuresOf((await readPlan(platform, experiment.plan)).experiment);
    const values = await valuesToKeep(platform, name, current, stored, measures);
    if (!values) return undefined;
    const kept = Object.fromEntries(
      measures.map(({ definition, key }) => [definition, typeof values[key] === "number" ? values[key] : null]),
    );
    const { row: _row, toolCalls: _toolCalls, ...observed } = stored;
    return {
      ...current,
      format: formatOf(true),
      measured: undefined,
      observation: JSON.stringify({ ...observed, output: null, fields: {}, kept }),
      erased: { blob: typeof current.observation === "string" ? undefined : current.observation.blob },
    };
  });
  if (result?.runId === runId && !result.erased) return false;
  await deleteObservation(platform, name, runId, result?.runId === runId ? result.erased?.blob : undefined);
  return true;
}

async function valuesToKeep(
  platform: Platform,
  name: string,
  result: ResultRecord,
  stored: StoredObservation,
  measures: Measure[],
): Promise<Measured["values"] | undefined> {
  const subject = subjectOf(stored, result.status, measures, measuredOf(result)?.values);
  await measure([subject], measures, { signal: new AbortController().signal });
  let { values } = subject.measured;
  // Only the data function runs scripts, and it leaves their values in the snapshot.
  for (const find of [getUpkeep, awaitUpkeep]) {
    if (measures.every(({ key }) => key in values)) break;
    const snapshot = await readSnapshot(platform, (await find(platform, name))?.snapshot);
    const row = snapshot?.rows.get(replicatePosition(result));
    if (row?.runId === result.runId && row.sweepId === result.sweepId) values = { ...row.measured?.values, ...values };
  }
  return measures.every(({ key }) => key in values) ? values : undefined;
}
