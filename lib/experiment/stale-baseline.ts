import pMap from "p-map";
import { groupBy } from "../base/groups.ts";
import type { Storage } from "../platform/platform.ts";
import { getSweepRecord } from "../store/sweeps.ts";
import { primaryMetric } from "./design/metrics.ts";
import type { Plan } from "./plan.ts";
import type { Score } from "./scores.ts";
import type { Baseline } from "./stats/baseline.ts";
import { baselineOfRuns } from "./stats/baseline-rows.ts";

const READS_AT_ONCE = 16;

async function startTimes(storage: Storage, scores: Score[]): Promise<Map<string, string | undefined>> {
  const ids = new Set(scores.flatMap(({ sweepId }) => sweepId || []));
  const read = async (id: string): Promise<[string, string | undefined]> => [
    id,
    (await getSweepRecord(storage, id))?.createdAt,
  ];
  return new Map(await pMap(ids, read, { concurrency: READS_AT_ONCE }));
}

/** For each cell, the stale version of it that was swept last. A dry run is no baseline for a real one, nor the reverse. */
export async function staleBaseline(storage: Storage, scores: Score[], plan: Plan): Promise<Baseline> {
  const metric = primaryMetric(plan.experiment);
  const isScripted = scores.some(({ stale, scripted }) => !stale && scripted);
  const hashes = new Set(plan.cases.map(({ hash }) => hash));
  const stale = scores.filter((score) => score.stale && score.scripted === isScripted && hashes.has(score.caseHash));
  const times = await startTimes(storage, stale);
  const timeOf = (score: Score | undefined): string => times.get(score?.sweepId ?? "") ?? "";
  const byCell = groupBy(stale, ({ cell }) => cell);
  const runs = plan.cells.flatMap(({ label }) => {
    const own = byCell.get(label) ?? [];
    const newest = own.reduce((last, score) => (timeOf(score) > timeOf(last) ? score : last), own[0]);
    return own.filter(({ fingerprint }) => fingerprint === newest?.fingerprint);
  });
  return baselineOfRuns(
    metric,
    runs.map((score) => ({ ...score, value: score.metRemovedEdge ? null : (score.metrics[metric] ?? null) })),
  );
}
