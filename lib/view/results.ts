import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import { factorsOf } from "../design/cells.ts";
import { metricInfo, metricsOf, primaryMetric } from "../design/metrics.ts";
import { observationSchema } from "../experiment/observation.ts";
import type { Plan } from "../experiment/plan.ts";
import { cellFinder } from "../experiment/standing.ts";
import type { Storage } from "../platform/platform.ts";
import { invalid } from "../refusal.ts";
import { AnalysisError, analyze } from "../stats/analyze.ts";
import type { Analysis } from "../stats/schema.ts";
import { readBody } from "../store/body.ts";
import { listResults, type ResultRecord } from "../store/results.ts";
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
    metrics: z.record(z.string(), z.number().nullable()).describe("Null where one is missing"),
    failedBefore: z.number().int().describe("Failed runs of this replicate that later sweeps replaced"),
    stale: z.boolean(),
    metRemovedEdge: z.boolean().describe("Such a run is left out of the analysis"),
    scripted: z.boolean(),
  })
  .meta({ id: "Result" });
export type Result = z.infer<typeof resultSchema>;

export type ResultFilter = { sweep?: string; stale?: boolean };

/** Shows a result under the design as it now is, metrics and labels too; or gives undefined if it is filtered out. */
export function resultViewer(
  storage: Storage,
  plan: Plan,
  filter: ResultFilter,
): (record: ResultRecord) => Promise<Result | undefined> {
  const cellOf = cellFinder(plan);
  return async (record) => {
    const cell = plan.cells[cellOf(record) ?? -1];
    if ((!cell && !filter.stale) || (filter.sweep ?? record.sweepId) !== record.sweepId) return undefined;
    const { replicate, runId, sweepId, status, judged, metRemovedEdge, scripted } = record;
    const { row, ...observed } = await readBody(storage.blobs, record.observation, observationSchema);
    return {
      cell: cell?.label ?? record.cell,
      levels: cell?.levels ?? Object.fromEntries(record.levels),
      replicate,
      case: record.case,
      runId,
      sweepId,
      status,
      metrics: metricsOf(plan.experiment, { ...observed, status, judged }, row),
      failedBefore: record.failedBefore ?? 0,
      stale: !cell,
      metRemovedEdge,
      scripted,
    };
  };
}

/** Text that a spreadsheet would run gets a leading apostrophe. Numbers, negative ones too, stay numbers. */
export function resultsCsv(plan: Plan, results: Result[]): string {
  const factors = factorsOf(plan.experiment).map(({ name }) => name);
  const metrics = metricNames(plan);
  const inert = (text: string = ""): string =>
    /^[\s]*[=+\-@]|^[\t\r]/.test(text) && !/^-?\d+(\.\d+)?$/.test(text) ? `'${text}` : text;
  const rows = results.map(
    ({
      cell,
      levels,
      replicate,
      case: id,
      runId,
      sweepId,
      status,
      stale,
      scripted,
      metRemovedEdge,
      metrics: values,
    }) => [
      ...[cell, ...factors.map((factor) => levels[factor])].map((text) => inert(text)),
      replicate,
      ...[id, runId, sweepId, status, String(stale), String(scripted), String(metRemovedEdge)].map((text) =>
        inert(text),
      ),
      ...metrics.map((metric) => values[metric]),
    ],
  );
  const header = [
    "cell",
    ...factors,
    "replicate",
    "case",
    "runId",
    "sweepId",
    "status",
    "stale",
    "scripted",
    "metRemovedEdge",
    ...metrics,
  ];
  return stringify([header.map((text) => inert(text)), ...rows]);
}

export type AnalysisRequest = { metric?: string; sweep?: string; reference?: string; margin?: number };

export async function analysisOf(
  storage: Storage,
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

  const view = resultViewer(storage, plan, { sweep });
  const rows: Parameters<typeof analyze>[0]["rows"] = [];
  for await (const record of listResults(storage, name)) {
    const result = record.metRemovedEdge ? undefined : await view(record);
    if (!result) continue;
    const { levels, metrics, status } = result;
    const unit = plan.experiment.cases && record.caseHash;
    // A retry replaces a failure as the result, but not in the cell's failure rate.
    for (let n = 0; n < result.failedBefore; n++) rows.push({ levels, value: null, case: unit, failed: true });
    rows.push({
      levels,
      value: metrics[metric] ?? null,
      case: unit,
      failed: status === "failed",
      costUsd: record.costUsd,
    });
  }
  try {
    const nonInferiority = margin === undefined ? undefined : { reference, margin };
    return analyze({ metric, ...info, factors: factorsOf(plan.experiment), cells: plan.cells, rows, nonInferiority });
  } catch (error) {
    if (error instanceof AnalysisError) throw invalid([{ path: "", message: error.message }]);
    throw error;
  }
}
