import { invalid } from "../base/refusal.ts";
import { metricInfo } from "./design/metrics.ts";
import type { Plan } from "./plan.ts";
import { awaitsJudge, type Score } from "./scores.ts";
import { type BaselineComparison, type ComparisonRequest, compareWithBaseline } from "./stats/baseline.ts";
import { AnalysisError } from "./stats/request.ts";
import { RUNTIME_METRICS } from "./stats/result-columns.ts";

type Request = Pick<ComparisonRequest, "baseline" | "margin" | "alpha" | "design">;

/** Compares the current results among `scores` with a baseline, and refuses one that doesn't fit the experiment. */
export function compareScores(plan: Plan, scores: Score[], request: Request): BaselineComparison {
  const [{ experiment }, { metric }] = [plan, request.baseline];
  const isPending = awaitsJudge(plan, metric);
  const info = metricInfo(experiment, metric);
  if (!info)
    throw invalid([
      {
        path: "baseline.metric",
        message: `is not one of ${[...Object.keys(experiment.metrics), ...RUNTIME_METRICS].join(", ")}`,
      },
    ]);
  const rows = scores
    .filter((score) => !score.stale && !isPending(score))
    .map((score) => ({
      ...score,
      value: score.metrics[metric] ?? null,
      failed: score.status === "failed" || score.metRemovedEdge,
    }));
  try {
    return compareWithBaseline({ ...info, ...request, rows });
  } catch (error) {
    if (error instanceof AnalysisError) throw invalid([{ path: "baseline", message: error.message }]);
    throw error;
  }
}

/** The design of a sweep that has yet to run some of its blocks, which it takes in a random order. */
export function sampledDesign({ experiment, cells, cases }: Plan, replicates: number): Request["design"] {
  const ids = experiment.cases && cases.flatMap(({ id }) => id ?? []);
  return { cells: cells.map(({ label }) => label), cases: ids, replicates, isSample: true };
}
