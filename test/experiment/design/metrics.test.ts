import { expect, test } from "vitest";
import { caseInput } from "../../../lib/experiment/design/cases.ts";
import {
  measuresOf,
  metricInfo,
  type Observation,
  primaryMetric,
  readMetric,
} from "../../../lib/experiment/design/metrics.ts";
import { protocolOf } from "../../protocol/drafts.ts";
import { experimentOf, TEAM } from "./designs.ts";

const RUN: Observation = {
  status: "completed",
  output: " Paris\n",
  answerer: "b",
  fields: {
    a: { ok: true, stats: { mean: 2 }, tags: ["ab"], none: null },
    b: { accuracy: 1, ACCURACY: 2, roc_auc: 3 },
  },
};
const [equals, contains] = [{ equals: { column: "x" } }, { contains: { column: "x" } }];

function measure(name: string, metric: object, x?: unknown, status = "completed"): unknown {
  const [only] = measuresOf(experimentOf({ metrics: { [name]: metric } }));
  return only && readMetric(only, { ...RUN, status }, { x });
}

test("a metric claims the last node's field of its name, an exact match first", () => {
  const names = ["Accuracy", "ACCURACY", "AUC", "constructor"];
  expect(names.map((name) => measure(name, {}))).toEqual([1, 2, null, null]);
});

test("booleans are 1 or 0, and what can't be read is missing, never zero", () => {
  const sources = ["a.ok", "a.stats.mean", "a.tags", "a.none", "c.x"];
  expect(sources.map((from) => measure("m", { from }))).toEqual([1, 2, null, null, null]);
  expect(measure("accuracy", {}, undefined, "failed")).toBeNull();
});

test.each([
  ["m", equals, "paris", 1],
  ["m", equals, "Par", 0],
  ["m", contains, "Par", 1],
  ["accuracy", equals, "1.0", 1],
  ["m", { ...contains, from: "a.tags" }, "a", 0],
  ["m", { ...equals, from: "a.none" }, "null", 0],
  ["m", contains, "", null],
])("%s under %j, with %j expected, scores %s", (name, metric, expected, score) => {
  expect(measure(name, metric, expected)).toBe(score);
});

test("a failed run counts against a comparison, and a cancelled one does not", () => {
  expect(["failed", "cancelled"].map((status) => measure("m", equals, "Paris", status))).toEqual([0, null]);
});

test("the primary metric is the one marked, else the first, else the cost", () => {
  const designs = [{ a: {}, b: { primary: true } }, { a: {} }, {}].map((metrics) => experimentOf({ metrics }));
  expect(designs.map(primaryMetric)).toEqual(["b", "a", "costUsd"]);
  const directions = ["a", "costUsd", "toString"].map((name) => metricInfo(experimentOf({ metrics: { a: {} } }), name));
  expect(directions.map((info) => info?.direction)).toEqual(["maximize", "minimize", undefined]);
});

test("a case gives only declared inputs, converted where nothing is lost, over the fixed ones", () => {
  const inputs = { s: "string", n: "integer", f: "integer", b: "boolean", l: "array", fixed: "string", no: "string" };
  const experiment = experimentOf({ input: { s: "x", fixed: "kept", other: 1 } });
  const row = { s: 7, n: "12", f: "1.5", b: "FALSE", l: "[1]", fixed: "", no: null, expected: "secret" };
  expect(caseInput(protocolOf({ ...TEAM, inputs }), experiment, row)).toStrictEqual({
    s: "7",
    n: 12,
    f: "1.5",
    b: false,
    l: [1],
    fixed: "kept",
  });
});
