import { z } from "zod";
import { advice } from "../../base/phrases.ts";
import { invalid } from "../../base/refusal.ts";
import { compareScores } from "../../experiment/comparison.ts";
import { MAX_RUNS } from "../../experiment/design/schema.ts";
import { looksOf } from "../../experiment/looks.ts";
import { readPlan } from "../../experiment/plan.ts";
import { readScores } from "../../experiment/scores.ts";
import { staleBaseline } from "../../experiment/stale-baseline.ts";
import { type BaselineComparison, baselineSchema } from "../../experiment/stats/baseline.ts";
import type { Platform } from "../../platform/platform.ts";
import type { ExperimentRecord } from "../../store/experiments.ts";

const names = z.array(z.string().max(2000)).min(1).max(MAX_RUNS).optional();

export const comparisonRequestSchema = z.strictObject({
  baseline: baselineSchema.optional().describe("By default, the newest results of each cell that went stale"),
  margin: z.number().min(0).default(0).describe("How much worse a cell may be, in the metric's units"),
  cells: names.describe("Only the cells with these labels"),
  cases: names.describe("Only the cases with these ids"),
});
type Request = z.infer<typeof comparisonRequestSchema>;

/** Over all cells, so that the reply fits. */
const CASES_LISTED = 10_000;

function chosen(key: "cells" | "cases", wanted: string[] | undefined, all: string[]): string[] {
  const [known, kept] = [new Set(all), new Set(wanted ?? all)];
  const unknown = wanted?.find((name) => !known.has(name));
  if (unknown === undefined) return all.filter((name) => kept.has(name));
  throw invalid([{ path: key, message: `there is no ${JSON.stringify(unknown)}; ${advice(unknown, all, key)}` }]);
}

export async function comparisonOf(
  platform: Platform,
  record: ExperimentRecord,
  request: Request,
): Promise<BaselineComparison> {
  const plan = await readPlan(platform, record.plan);
  const [labels, ids] = [plan.cells.map(({ label }) => label), plan.cases.flatMap(({ id }) => id ?? [])];
  const [cells, cases] = [chosen("cells", request.cells, labels), chosen("cases", request.cases, ids)];
  const scores = await readScores(platform, record.name, plan);
  const baseline = request.baseline ?? (await staleBaseline(platform, scores, plan));
  const { metric } = baseline;
  if (!request.baseline && baseline.cells.length === 0) {
    throw invalid([
      { path: "baseline", message: `is needed, since no cell has stale results with a value of ${metric}` },
    ]);
  }

  const { alpha, stoppedEarly } = await looksOf(platform, record);
  const design = {
    cells,
    cases: plan.experiment.cases && cases,
    replicates: record.replicates,
    isSample: stoppedEarly,
  };
  const comparison = compareScores(plan, scores, { baseline, margin: request.margin, design, alpha });
  const most = Math.floor(CASES_LISTED / comparison.cells.length);
  const listed = comparison.cells.map((cell) => ({
    ...cell,
    worse: cell.worse.slice(0, most),
    better: cell.better.slice(0, most),
  }));
  return { ...comparison, cells: listed };
}
