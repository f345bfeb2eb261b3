import type { Platform } from "../platform/platform.ts";
import { readBody } from "../store/body.ts";
import { listResults, type ResultSummary } from "../store/results.ts";
import { cellFinder } from "./coverage.ts";
import { metricsOf } from "./design/metrics.ts";
import { observationSchema } from "./observation.ts";
import type { Plan } from "./plan.ts";
import type { AnalysisRow } from "./stats/request.ts";

export { NotReadyError } from "../base/not-ready.ts";

/** A result without its answer, under a plan's labels and metrics. */
export type Score = Omit<ResultSummary, "format"> & {
  levels: Record<string, string>;
  case?: string;
  /** Both are empty for a result that was measured elsewhere. */
  runId: string;
  sweepId: string;
  stale: boolean;
  /** Whether its run shared turns with another cell's. */
  shared: boolean;
  metRemovedEdge: boolean;
  failedBefore: number;
  failedNodes?: string[];
  cutOff: boolean | null;
  metrics: Record<string, number | null>;
};

/** Every stored result, current or stale, in order of position. Throws `NotReadyError` while values are being computed. */
export async function readScores(platform: Platform, name: string, plan: Plan): Promise<Score[]> {
  const cellOf = cellFinder(plan);
  const caseIds = new Map(plan.cases.map(({ hash, id }) => [hash, id]));
  const scores: Score[] = [];
  for await (const { observation, erased: _erased, format: _format, ...record } of listResults(platform, name)) {
    const cell = plan.cells[cellOf(record) ?? -1];
    const { row, ...observed } = await readBody(platform.blobs, observation, observationSchema);
    scores.push({
      ...record,
      cell: cell?.label ?? record.cell,
      levels: cell?.levels ?? Object.fromEntries(record.levels),
      case: caseIds.get(record.caseHash) ?? record.case,
      stale: !cell,
      shared: "shared" in observed && observed.shared === true,
      failedBefore: record.failedBefore ?? 0,
      failedNodes: observed.failedNodes,
      cutOff: observed.cutOff ?? null,
      metrics: metricsOf(plan.experiment, { ...observed, status: record.status, judged: record.judged }, row),
    });
  }
  return scores;
}

export function analysisRowOf(score: Score, metric: string): AnalysisRow {
  const { levels, replicate, shared, failedBefore, cutOff, costUsd } = score;
  const [value, failed] = [score.metrics[metric] ?? null, score.status === "failed"];
  return { levels, value, case: score.case, replicate, shared, failed, failedBefore, cutOff, costUsd };
}
