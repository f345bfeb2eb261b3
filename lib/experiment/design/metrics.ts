import { own, valueAt } from "../../base/json.ts";
import { parseSource } from "../../protocol/outputs.ts";
import { sha256 } from "../../store/hash.ts";
import { type Bounds, PROPORTION } from "../stats/bounds.ts";
import { type MetricInfo, runtimeMetricInfo } from "../stats/result-columns.ts";
import { includes, isEqual } from "./comparisons.ts";
import type { Experiment, Metric } from "./schema.ts";
import { isBlank, numberOf, structured, textOf } from "./values.ts";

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
  /** Absent if an earlier release stored the result. */
  toolCalls?: unknown[];
  /** For a deleted run: the values that were computed before its text was erased, by their metrics' definitions. */
  kept?: Record<string, number | null>;
};

type Row = Record<string, unknown>;

const ANSWERED = new Set(["completed", "limit_reached", "awaiting_operator"]);

/** A metric that is computed from a run's answer. Its values are stored by `key`, so an edited one finds none. */
export type Measure = { name: string; metric: Metric; definition: string; key: string };

/** A value, null for a missing one, or what a pattern or a script must be given to find it. */
export type Reading = number | null | { pattern: string; text: string } | { argument: object };

/** Raise it when a metric would give another value for the same answer, so that stored values are computed again. */
const MEASURING_VERSION = 1;

export function measuresOf({ metrics }: Experiment): Measure[] {
  const read = Object.entries(metrics).filter(([, { judge }]) => !judge);
  return read.map(([name, metric]) => {
    const definition = definitionOf(name, metric);
    return { name, metric, definition, key: sha256(`${MEASURING_VERSION} ${definition}`).slice(0, 12) };
  });
}

function definitionOf(name: string, { from, equals, contains, matches, code, bounds }: Metric): string {
  if (code !== undefined) return JSON.stringify([sha256(code), bounds]);
  return JSON.stringify([from ?? name, equals?.column, contains?.column, ...(matches === undefined ? [] : [matches])]);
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

function metricBounds({ equals, contains, matches, judge, bounds = judge?.scale }: Metric): Bounds | undefined {
  if (equals || contains || matches) return PROPORTION;
  return bounds && { least: bounds[0] ?? -Infinity, most: bounds[1] ?? Infinity };
}

/** The field that a metric without `from` reads: that of its name, else the first that differs only in letter case. */
export function defaultField(name: string, fields: string[]): string | undefined {
  return fields.includes(name) ? name : fields.find((field) => field.toLowerCase() === name.toLowerCase());
}

export function readMetric({ name, metric, definition }: Measure, observation: Observation, row: Row = {}): Reading {
  if (observation.kept) return own(observation.kept, definition) ?? null;
  const hasAnswered = ANSWERED.has(observation.status);
  const comparison = metric.equals ?? metric.contains;
  if (comparison || metric.matches !== undefined) {
    const expected = comparison && own(row, comparison.column);
    if (comparison && isBlank(expected)) return null;
    // A failure must count against its cell, or an unreliable model would look good.
    if (!hasAnswered) return observation.status === "failed" ? 0 : null;
    const answer = answerOf(name, metric, observation, observation.output);
    if (isBlank(answer)) return 0;
    if (metric.matches !== undefined) return { pattern: metric.matches, text: textOf(answer) };
    return Number(metric.equals ? isEqual(answer, expected) : includes(answer, expected));
  }
  if (!hasAnswered) return null;
  if (metric.code !== undefined) {
    const { output, answerer, closer = answerer, toolCalls = null } = observation;
    const fields = { ...own(observation.fields, answerer), ...own(observation.fields, closer) };
    const values = Object.fromEntries(Object.entries(row).map(([column, value]) => [column, structured(value)]));
    return { argument: { text: output ?? "", fields, row: values, toolCalls } };
  }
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
