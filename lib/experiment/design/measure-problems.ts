import { own } from "../../base/json.ts";
import { advice, quote } from "../../base/phrases.ts";
import { type Problem, pathOf } from "../../base/problem.ts";
import { fieldsOf, splitModel } from "../../protocol/agent.ts";
import { isNested, mismatch, type Shape, shapeInside } from "../../protocol/fields.ts";
import { closingSteps } from "../../protocol/graph.ts";
import { answeringNodes, parseSource } from "../../protocol/outputs.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { innerProblem } from "../../protocol/scope.ts";
import type { ValidationContext } from "../../protocol/validate.ts";
import { expectedColumns } from "./cases.ts";
import { defaultField } from "./metrics.ts";
import type { Experiment, Metric } from "./schema.ts";
import { numberOf } from "./values.ts";

/** Problems with the columns and connections that the experiment names. Skips columns if they are undefined. */
export function* nameProblems(
  { cases, metrics }: Experiment,
  { modelConnections }: ValidationContext,
  columns: string[] | undefined,
): Generator<Problem> {
  const columnProblems = (path: string, column: string | undefined): Problem[] =>
    column === undefined || !columns || columns.includes(column)
      ? []
      : [{ path, message: `the cases have no column ${quote(column)}; ${advice(column, columns, "columns")}` }];

  yield* columnProblems("cases.id", cases?.id);
  for (const [name, metric] of Object.entries(metrics)) {
    for (const { keys, column } of expectedColumns(metric)) {
      const path = pathOf("metrics", name, ...keys, "column");
      if (cases) yield* columnProblems(path, column);
      else yield { path, message: "there are no cases to compare with; name a dataset under cases" };
    }
    const connection = metric.judge && splitModel(metric.judge.model).connection;
    if (connection === undefined || modelConnections.has(connection)) continue;
    const hint = advice(connection, [...modelConnections].sort(), "connections");
    const message = `unknown model connection ${quote(connection)}; ${hint}`;
    yield { path: pathOf("metrics", name, "judge", "model"), message };
  }
}

type Metrics = Experiment["metrics"];

/** The metrics for which this valid protocol can't produce a value. */
export function unmeasurable(metrics: Metrics, protocol: Protocol): Metrics {
  return Object.fromEntries(Object.entries(metrics).filter(([name, metric]) => metricProblem(name, metric, protocol)));
}

export function* metricProblems(metrics: Metrics, protocol: Protocol): Generator<Problem> {
  for (const [name, metric] of Object.entries(metrics)) {
    const path = metric.from === undefined ? pathOf("metrics", name) : pathOf("metrics", name, "from");
    const message = metricProblem(name, metric, protocol);
    if (message) yield { path, message };
  }
}

function metricProblem(name: string, metric: Metric, protocol: Protocol): string | undefined {
  if (metric.judge || metric.code || (isComparison(metric) && metric.from === undefined)) return undefined;
  const lastNodes = [...closingSteps(protocol).slice(-1), ...answeringNodes(protocol)];
  const sources =
    metric.from === undefined ? lastNodes.map((node) => ({ node, path: [] })) : [parseSource(metric.from)];
  const problems = sources.map((source) => sourceProblem(name, metric, protocol, source));
  return problems.includes(undefined) ? undefined : problems[0];
}

function sourceProblem(
  name: string,
  metric: Metric,
  protocol: Protocol,
  { node, path }: ReturnType<typeof parseSource>,
): string | undefined {
  const isCompared = isComparison(metric);
  if (!Object.hasOwn(protocol.nodes, node)) {
    return `there is no node ${quote(node)}; ${advice(node, Object.keys(protocol.nodes), "nodes")}`;
  }
  const fields = fieldsOf(protocol, node);
  const [key = defaultField(name, Object.keys(fields)) ?? name, ...inner] = path;
  const field = own(fields, key);
  if (!field) {
    const remedy =
      metric.from === undefined ? "without from, a metric reads the last node's field of its name, and " : "";
    return `${remedy}${node} has no field ${quote(key)}; ${advice(key, Object.keys(fields), "fields")}`;
  }
  if (inner.length > 0 && !isContainer(field)) return `${node}.${key} is of type ${field.type}, and has no keys`;
  const problem = isNested(field) ? innerProblem(field, key, inner, (at) => `${node}.${at}`) : undefined;
  const shape = inner.reduce<Shape | undefined>((outer, step) => outer && shapeInside(outer, step), field);
  if (problem || !shape || isCompared || (!isContainer(shape) && mayBeNumber(shape))) return problem;
  const source = [node, key, ...inner].join(".");
  return `${source} is not a number or a boolean; compare it by equals or contains, or read another field`;
}

function isComparison({ equals, contains, matches }: Metric): boolean {
  return (equals ?? contains ?? matches) !== undefined;
}

function isContainer({ type }: Shape): boolean {
  return type === "object" || type === "array";
}

function mayBeNumber({ type, enum: values }: Shape): boolean {
  return type !== "string" || !values || values.some((value) => numberOf(value) !== undefined);
}

/** Fixed inputs that are undeclared or of the wrong type, and required inputs that nothing supplies. */
export function* inputProblems(
  { cases, input: fixed = {} }: Experiment,
  declarations: Iterable<Protocol["inputs"]>,
  columns: string[] | undefined,
): Generator<Problem> {
  const declared = new Set<string>();
  for (const [name, input] of [...declarations].flatMap((inputs) => Object.entries(inputs))) {
    declared.add(name);
    const path = pathOf("input", name);
    const value = own(fixed, name);
    if (value !== undefined) {
      const message = value === null && input.default === null ? undefined : mismatch(input, value);
      if (message) yield { path, message };
    } else if (input.default === undefined && !(cases && (columns?.includes(name) ?? true))) {
      yield { path, message: "is required: give it here, as a column of the cases, or as a default in the protocol" };
    }
  }
  for (const name of Object.keys(fixed).filter((given) => !declared.has(given))) {
    const message = `unknown input ${quote(name)}; ${advice(name, [...declared], "inputs")}`;
    yield { path: pathOf("input", name), message };
  }
}
