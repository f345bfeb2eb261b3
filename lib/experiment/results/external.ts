import { z } from "zod";
import { own } from "../../base/json.ts";
import { advice, quote } from "../../base/phrases.ts";
import { type Problem, pathOf } from "../../base/problem.ts";
import { invalid } from "../../base/refusal.ts";
import type { Storage } from "../../platform/platform.ts";
import { appendExternal } from "../../store/external-results.ts";
import type { Actor } from "../../store/record.ts";
import { getResults, type ResultRow, replicatePosition, resultStatusSchema } from "../../store/results.ts";
import { requireExperiment } from "../definition.ts";
import { judgeKey } from "../design/judge.ts";
import { measuresOf, metricInfo } from "../design/metrics.ts";
import { MAX_RUNS } from "../design/schema.ts";
import { type Plan, readPlan } from "../plan.ts";
import { LARGEST } from "../stats/request.ts";
import { MAX_EXTERNAL_RESULTS, RUNTIME_METRICS } from "../stats/result-columns.ts";

const MAX_PROBLEMS = 20;

const givenSchema = z.strictObject({
  levels: z.record(z.string(), z.string()).default({}).describe("Its cell: each factor's level, by its label"),
  case: z.string().optional().describe("The id of its case, if the experiment has cases"),
  replicate: z.int().min(1).max(MAX_RUNS).default(1),
  status: resultStatusSchema.default("completed"),
  metrics: z
    .record(z.string(), z.number().min(-LARGEST).max(LARGEST).nullable())
    .describe("Declared or built-in metrics. The others are missing"),
});
type Given = z.infer<typeof givenSchema>;

export const externalResultsSchema = z
  .strictObject({ results: z.array(givenSchema).min(1).max(MAX_EXTERNAL_RESULTS) })
  .meta({ id: "ExternalResults" });

/** Stores all of the results, or none. Each replaces an earlier one from elsewhere, and never that of a run. */
export async function addExternalResults(storage: Storage, name: string, given: Given[], actor: Actor): Promise<void> {
  const rowOf = rowMaker(await readPlan(storage, (await requireExperiment(storage, name)).plan));
  const problems: Problem[] = [];
  const rows = new Map<string, { at: number; row: ResultRow }>();
  for (const [at, result] of given.entries()) {
    const refuse = (message: string, ...keys: string[]): undefined =>
      void problems.push({ path: pathOf("results", at, ...keys), message });
    const row = rowOf(result, refuse);
    if (!row) continue;
    if (rows.has(replicatePosition(row))) refuse("is given twice for this cell and case", "replicate");
    rows.set(replicatePosition(row), { at, row });
    if (problems.length >= MAX_PROBLEMS) break;
  }
  for (const taken of problems.length > 0 ? [] : await getResults(storage, name, [...rows.keys()])) {
    const path = pathOf("results", rows.get(replicatePosition(taken))?.at ?? 0, "replicate");
    problems.push({ path, message: `has the result of ${taken.runId}; give another number` });
  }
  if (problems.length > 0) throw invalid(problems.slice(0, MAX_PROBLEMS));
  const batch = Array.from(rows.values(), ({ row }) => row);
  await appendExternal(storage, name, batch, actor);
}

type Refuse = (message: string, ...keys: string[]) => undefined;

/** The first of a result's metrics that the experiment can't take. `stored` gives the key that each is stored under. */
function metricsProblem(
  experiment: Plan["experiment"],
  stored: { name: string; key: string }[],
  metrics: Given["metrics"],
): { name: string; message: string } | undefined {
  for (const [name, value] of Object.entries(metrics)) {
    const info = metricInfo(experiment, name);
    if (!info) {
      const names = [...Object.keys(experiment.metrics), ...RUNTIME_METRICS];
      return { name, message: `is not a metric; ${advice(name, names, "metrics")}` };
    }
    const { least = -Infinity, most = Infinity } = info.bounds ?? {};
    if (value !== null && (value < least || value > most))
      return { name, message: `must be ${value < least ? `at least ${least}` : `at most ${most}`}` };
  }
  const keyed = stored.filter(({ name }) => Object.hasOwn(metrics, name));
  for (const { name, key } of keyed) {
    const twin = keyed.find((other) => other.key === key && metrics[other.name] !== metrics[name]);
    if (twin) return { name, message: `is defined as ${twin.name} is, so they can't differ; change either` };
  }
  return undefined;
}

function rowMaker({ experiment, cells, cases }: Plan): (given: Given, refuse: Refuse) => ResultRow | undefined {
  const factors = Object.keys(experiment.factors);
  const keyOf = (levels: Given["levels"]): string => JSON.stringify(factors.map((factor) => own(levels, factor)));
  const cellsByLevels = new Map(cells.map((cell) => [keyOf(cell.levels), cell]));
  const casesById = new Map(cases.map((each) => [each.id, each]));
  const measures = measuresOf(experiment);
  const judges = Object.entries(experiment.metrics).flatMap(([name, { judge }]) =>
    judge ? [{ name, key: judgeKey(judge) }] : [],
  );
  const scoresOfFailure: Given["metrics"] = Object.fromEntries(
    measures.flatMap(({ name, metric }) => ((metric.equals ?? metric.contains ?? metric.matches) ? [[name, 0]] : [])),
  );
  const mostReplicates = Math.floor(MAX_RUNS / (cells.length * cases.length));

  function refuseLevels(levels: Given["levels"], refuse: Refuse): undefined {
    const unknown = Object.keys(levels).find((factor) => !factors.includes(factor));
    if (unknown !== undefined)
      return refuse(`is not a factor; ${advice(unknown, factors, "factors")}`, "levels", unknown);
    for (const factor of factors) {
      const [level, known] = [own(levels, factor), [...new Set(cells.map((cell) => cell.levels[factor] ?? ""))]];
      if (level === undefined) return refuse("is required", "levels", factor);
      if (known.includes(level)) continue;
      return refuse(`there is no level ${quote(level)}; ${advice(level, known, "levels")}`, "levels", factor);
    }
    return refuse("name no cell of the design", "levels");
  }

  return ({ levels, case: id, replicate, status, metrics: sent }, refuse) => {
    const metrics = status === "failed" ? { ...scoresOfFailure, ...sent } : sent;
    const [cell, given] = [cellsByLevels.get(keyOf(levels)), casesById.get(id)];
    if (!cell || Object.keys(levels).length !== factors.length) return refuseLevels(levels, refuse);
    if (!given) return refuse(id === undefined ? "is required" : `there is no case ${quote(id)}`, "case");
    if (replicate > mostReplicates) return refuse(`may be at most ${mostReplicates} in this design`, "replicate");
    const problem = metricsProblem(experiment, [...measures, ...judges], metrics);
    if (problem) return refuse(problem.message, "metrics", problem.name);
    const valuesOf = (all: { name: string; key: string }[]): Record<string, number | null> =>
      Object.fromEntries(all.flatMap(({ name, key }) => (name in metrics ? [[key, own(metrics, name) ?? null]] : [])));
    return {
      fingerprint: cell.fingerprint,
      caseHash: given.hash,
      replicate,
      cell: cell.label,
      levels: Object.entries(cell.levels),
      case: id,
      runId: "",
      sweepId: "",
      status,
      costUsd: metrics.costUsd ?? null,
      scripted: false,
      metRemovedEdge: false,
      external: true,
      failedBefore: 0,
      judged: valuesOf(judges),
      measured: { runtime: RUNTIME_METRICS.map((name) => metrics[name] ?? null), values: valuesOf(measures) },
    };
  };
}
