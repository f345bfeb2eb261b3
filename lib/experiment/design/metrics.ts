import { own, valueAt } from "../../base/json.ts";
import { parseSource } from "../../protocol/outputs.ts";
import { type Bounds, PROPORTION } from "../stats/bounds.ts";
import { type MetricInfo, RUNTIME_METRICS, runtimeMetricInfo } from "../stats/result-columns.ts";
import { includes, isEqual } from "./comparisons.ts";
import { judgeKey } from "./judge.ts";
import type { Experiment, Metric } from "./schema.ts";
import { isBlank, numberOf } from "./values.ts";

/** Everything that metrics read from a run. It is stored, so that changing a metric needs no new run. */
export type Observation = {
  status: string;
  output: string | null;
  /** The node that gave the run's answer. */
  answerer: string;
  /** The last of the scripts and scores that follow a team's answer. */
  closer?: string;
  /** By node. */
  fields: Record<string, Record<string, unknown>>;
  runtime: {
    costUsd: number | null;
    durationSeconds: number;
    inputTokens: number;
    outputTokens: number;
    modelCalls: number;
    criticRejections: number;
  };
  /** By `judgeKey`. */
  judged: Record<string, number | null>;
  /** For a deleted run: the values that `keptMetrics` computed before its text was erased. */
  kept?: Record<string, number | null>;
};

type Row = Record<string, unknown>;

const ANSWERED = new Set(["completed", "limit_reached", "awaiting_operator"]);

/** The declared metrics in their order, then the built-in ones. Null means a missing value. */
export function metricsOf(experiment: Experiment, observation: Observation, row?: Row): Record<string, number | null> {
  return Object.fromEntries([
    ...Object.entries(experiment.metrics).map(([name, metric]) => [name, measure(name, metric, observation, row)]),
    ...RUNTIME_METRICS.map((name) => [name, observation.runtime[name]]),
  ]);
}

/** The metrics computed from a run's text, keyed by their definition so that an edited metric finds no value. */
export function keptMetrics(
  experiment: Experiment,
  observation: Observation,
  row?: Row,
): Record<string, number | null> {
  const read = Object.entries(experiment.metrics).filter(([, { judge }]) => !judge);
  return Object.fromEntries(
    read.map(([name, metric]) => [keyOf(name, metric), measure(name, metric, observation, row)]),
  );
}

function keyOf(name: string, { from, equals, contains }: Metric): string {
  return JSON.stringify([from ?? name, equals?.column, contains?.column]);
}

export function primaryMetric(experiment: Experiment): string {
  const entries = Object.entries(experiment.metrics);
  return (entries.find(([, { primary }]) => primary) ?? entries[0])?.[0] ?? "costUsd";
}

export function metricInfo(experiment: Experiment, name: string): MetricInfo | undefined {
  const metric = own(experiment.metrics, name);
  if (!metric) return runtimeMetricInfo(name);
  return { family: metric.family, direction: metric.direction ?? "maximize", bounds: metricBounds(metric) };
}

function metricBounds({ equals, contains, judge, bounds = judge?.scale }: Metric): Bounds | undefined {
  if (equals || contains) return PROPORTION;
  return bounds && { least: bounds[0] ?? -Infinity, most: bounds[1] ?? Infinity };
}

/** The field that a metric without `from` reads: that of its name, else the first that differs only in letter case. */
export function defaultField(name: string, fields: string[]): string | undefined {
  return fields.includes(name) ? name : fields.find((field) => field.toLowerCase() === name.toLowerCase());
}

function measure(name: string, metric: Metric, observation: Observation, row: Row = {}): number | null {
  if (observation.kept && !metric.judge) return own(observation.kept, keyOf(name, metric)) ?? null;
  const hasAnswered = ANSWERED.has(observation.status);
  const comparison = metric.equals ?? metric.contains;
  if (comparison) {
    const expected = own(row, comparison.column);
    if (isBlank(expected)) return null;
    // A failure must count against its cell, or an unreliable model would look good.
    if (!hasAnswered) return observation.status === "failed" ? 0 : null;
    const answer = answerOf(name, metric, observation, observation.output);
    return Number(!isBlank(answer) && (metric.equals ? isEqual(answer, expected) : includes(answer, expected)));
  }
  if (!hasAnswered) return null;
  if (metric.judge) return own(observation.judged, judgeKey(metric.judge)) ?? null;
  const value = answerOf(name, metric, observation, null);
  return typeof value === "boolean" ? Number(value) : (numberOf(value) ?? null);
}

function answerOf(
  name: string,
  { from }: Metric,
  { fields, answerer, closer }: Observation,
  otherwise: unknown,
): unknown {
  if (from !== undefined) {
    const { node, path } = parseSource(from);
    return valueAt(fields, [node, ...path]);
  }
  for (const node of closer === undefined ? [answerer] : [closer, answerer]) {
    const values = own(fields, node) ?? {};
    const field = defaultField(name, Object.keys(values));
    if (field !== undefined) return values[field];
  }
  return otherwise;
}
