import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import { invalid } from "../../base/refusal.ts";
import { cellFinder } from "../../experiment/coverage.ts";
import { requireExperiment } from "../../experiment/definition.ts";
import { factorsOf } from "../../experiment/design/cells.ts";
import { judgesOf } from "../../experiment/design/judge.ts";
import { metricInfo, metricsOf, primaryMetric } from "../../experiment/design/metrics.ts";
import { looksOf } from "../../experiment/looks.ts";
import { observationSchema } from "../../experiment/observation.ts";
import type { Plan } from "../../experiment/plan.ts";
import { analysisRowOf, readScores } from "../../experiment/scores.ts";
import { AnalysisError, analyze } from "../../experiment/stats/analyze.ts";
import { escapeFormula, LAST_COLUMNS, RUN_COLUMNS } from "../../experiment/stats/result-columns.ts";
import type { Analysis } from "../../experiment/stats/schema.ts";
import type { Platform, Storage } from "../../platform/platform.ts";
import { readBody } from "../../store/body.ts";
import type { ResultRecord } from "../../store/results.ts";
import { metricNames } from "./experiment.ts";

export const resultSchema = z
  .object({
    cell: z.string(),
    levels: z.record(z.string(), z.string()),
    replicate: z.number().int(),
    case: z.string().optional(),
    runId: z.string(),
    sweepId: z.string(),
    status: z.enum(["completed", "limit_reached", "failed"]),
    failedNodes: z.array(z.string()).optional().describe("As in its run"),
    judged: z
      .boolean()
      .optional()
      .describe("If the experiment has judges: whether each gave a score. Their runs have the tag `judged:<runId>`"),
    metrics: z.record(z.string(), z.number().nullable()).describe("Null where one is missing"),
    failedBefore: z.number().int().describe("Failed runs of this replicate that later sweeps replaced"),
    cutOff: z
      .boolean()
      .nullable()
      .describe(
        "Whether a reply in the run was cut off at the token limit; null if an earlier release stored the result",
      ),
    shared: z
      .boolean()
      .optional()
      .describe("Whether its run took over turns of another cell's. Its figures are those of a run alone"),
    stale: z.boolean(),
    metRemovedEdge: z.boolean().describe("Such a run is left out of the analysis"),
    scripted: z.boolean(),
  })
  .meta({ id: "Result" });
export type Result = z.infer<typeof resultSchema>;

export type ResultFilter = { sweep?: string; stale?: boolean };

/** Shows a result with the current design's metrics and labels, or gives undefined if it is filtered out. */
export function resultViewer(
  storage: Storage,
  plan: Plan,
  filter: ResultFilter,
): (record: ResultRecord) => Promise<Result | undefined> {
  const cellOf = cellFinder(plan);
  // Cases are matched by content hash: an id changes with `cases.id` or, without one, with the other rows.
  const caseIds = new Map(plan.cases.map(({ hash, id }) => [hash, id]));
  const judges = judgesOf(plan.experiment);
  return async (record) => {
    const cell = plan.cells[cellOf(record) ?? -1];
    if ((!cell && !filter.stale) || (filter.sweep ?? record.sweepId) !== record.sweepId) return undefined;
    const { replicate, runId, sweepId, status, judged, metRemovedEdge, scripted } = record;
    const { row, ...observed } = await readBody(storage.blobs, record.observation, observationSchema);
    return {
      cell: cell?.label ?? record.cell,
      levels: cell?.levels ?? Object.fromEntries(record.levels),
      replicate,
      case: caseIds.get(record.caseHash) ?? record.case,
      runId,
      sweepId,
      status,
      failedNodes: observed.failedNodes,
      judged: judges.length > 0 ? judges.every(({ key }) => typeof judged[key] === "number") : undefined,
      metrics: metricsOf(plan.experiment, { ...observed, status, judged }, row),
      failedBefore: record.failedBefore ?? 0,
      cutOff: observed.cutOff ?? null,
      shared: observed.shared,
      stale: !cell,
      metRemovedEdge,
      scripted,
    };
  };
}

export function resultsCsv(plan: Plan, results: Result[]): string {
  const factors = factorsOf(plan.experiment).map(({ name }) => name);
  const metrics = metricNames(plan);
  const numbers = new Map(plan.cells.map(({ label }, at) => [label, at + 1]));
  const [cell, ...others] = RUN_COLUMNS;
  const rows = results.map((result) => {
    const last: Record<(typeof LAST_COLUMNS)[number], unknown> = {
      _cellNumber: result.stale ? null : numbers.get(result.cell),
      _failedBefore: result.failedBefore,
      _cutOff: result.cutOff,
      _shared: result.shared,
    };
    return [
      result[cell],
      ...factors.map((factor) => result.levels[factor]),
      ...others.map((column) => result[column]),
      ...metrics.map((metric) => result.metrics[metric]),
      ...LAST_COLUMNS.map((column) => last[column]),
    ];
  });
  const header = [cell, ...factors, ...others, ...metrics, ...LAST_COLUMNS];
  return stringify([header, ...rows], { cast: { string: (text) => escapeFormula(text), boolean: String } });
}

export type AnalysisRequest = { metric?: string; sweep?: string; reference?: string; margin?: number };

export async function analysisOf(
  platform: Platform,
  name: string,
  plan: Plan,
  request: AnalysisRequest,
): Promise<Analysis> {
  const { metric = primaryMetric(plan.experiment), sweep, margin, reference = plan.cells[0]?.label ?? "" } = request;
  const info = metricInfo(plan.experiment, metric);
  if (!info) throw invalid([{ path: "metric", message: `is not one of ${metricNames(plan).join(", ")}` }]);
  if (margin === undefined && request.reference !== undefined) {
    throw invalid([{ path: "margin", message: "is needed to compare the cells with a reference" }]);
  }

  const scores = await readScores(platform, name, plan);
  const counted = scores.filter(
    (score) => !score.stale && !score.metRemovedEdge && (sweep ?? score.sweepId) === score.sweepId,
  );
  const rows = counted.map((score) => analysisRowOf(score, metric));
  const { alpha } = await looksOf(platform, await requireExperiment(platform, name));
  try {
    const nonInferiority = margin === undefined ? undefined : { reference, margin };
    return analyze({
      metric,
      ...info,
      factors: factorsOf(plan.experiment),
      cells: plan.cells,
      rows,
      nonInferiority,
      alpha,
    });
  } catch (error) {
    if (error instanceof AnalysisError) throw invalid([{ path: "", message: error.message }]);
    throw error;
  }
}
