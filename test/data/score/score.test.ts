import { describe, expect, it, vi } from "vitest";
import type { Value } from "../../../lib/data/score/frame.ts";
import { type ScoreRequest, score, taskOf } from "../../../lib/data/score/index.ts";
import { column, LIMITS, predicting, request } from "./requests.ts";

const range = (length: number) => Array.from({ length }, (_, i) => i);
const refused = (code: string, message: string) => ({ type: "error", code, message: expect.stringContaining(message) });

describe("the task", () => {
  it.each<[string, Value[], string]>([
    ["text", ["a", "b"], "classification"],
    ["booleans", [true, false], "classification"],
    ["20 integers and a blank", [...range(20), null], "classification"],
    ["21 integers", range(21), "regression"],
    ["fractions", [0.5, 1], "regression"],
  ])("follows from a target of %s", (_, values, task) => {
    expect(taskOf(column("y", values))).toBe(task);
  });

  it("is the stated one, if any", () => {
    expect(taskOf(column("y", [1, 2]), "regression")).toBe("regression");
  });

  it.each<[string, ScoreRequest]>([
    ['"y" has 1 in the train half', request([], ["a", "a", "b"], 2)],
    ['"y" has 101 in the train half', request([], range(102).map(String), 101)],
    ["Regression needs a numeric target", { ...request([], ["a", "b", "a"], 2), task: "regression" }],
    ['The test half has no row with a value for "y"', request([], [0, 1, null], 2)],
  ])("is refused when %s", async (message, given) => {
    expect(await score(given, LIMITS)).toEqual(refused("not_scorable", message));
  });
});

describe("a metric that is undefined is null, with a caveat", () => {
  it("when the test half has one class", async () => {
    expect(await score(predicting([0.1, 0.2], [0, 1], [0, 0]), LIMITS)).toMatchObject({
      fields: { accuracy: 1, balanced_accuracy: 1, f1: null, roc_auc: null, average_precision: null },
      caveats: ["No value for f1, roc_auc, average_precision: the test half has only 1 of the 2 classes"],
    });
  });

  it("when the test half's target is constant", async () => {
    expect(await score(predicting([0.1, 0.1, 0.1], [0.5, 1], [0.1, 0.1, 0.1]), LIMITS)).toMatchObject({
      fields: { rmse: 0, mae: 0, r2: null },
      caveats: ["No value for r2: the test half's target doesn't vary"],
    });
  });
});

describe("linear", () => {
  const rows = range(20_000);
  const features = range(30).map((j) =>
    column(
      `x${j}`,
      rows.map((i) => Math.sin(i * (j + 1))),
    ),
  );
  const large = request(
    features,
    rows.map((i) => i % 20),
    15_000,
  );

  it("leaves out rows with a blank target, features and all", async () => {
    const given = request([column("x", [-1, 9, 1, 9, -1, 1])], [0, null, 1, null, 0, 1], 3);
    expect(await score(given, LIMITS)).toMatchObject({
      fields: { accuracy: 1 },
      caveats: ["Rows with a blank target were left out: 1 in train, 1 in test"],
    });
  });

  it("counts a class that it never saw as wrong, without naming it", async () => {
    expect(await score(request([column("x", [-1, 1, -1, 1, 1])], ["a", "b", "a", "b", "c"], 2), LIMITS)).toMatchObject({
      fields: { accuracy: 2 / 3 },
      caveats: ["The train half lacks 1 of the test half's classes, whose rows all count as wrong"],
    });
  });

  it("keeps the commonest categories, and says that it dropped the rest", async () => {
    const names = [...range(300).map(String), ...range(102).map((i) => (i % 2 ? "odd" : "even"))];
    const targets = names.map((_, i) => i % 2);
    expect(await score(request([column("name", names)], targets, 400), LIMITS)).toMatchObject({
      fields: { accuracy: 1 },
      caveats: ['All but the 100 commonest categories were dropped in "name"'],
    });
  });

  it("reads a timestamp without a zone as UTC, whatever the machine's zone", async ({ onTestFinished }) => {
    vi.stubEnv("TZ", "America/New_York");
    onTestFinished(() => void vi.unstubAllEnvs());
    const times = range(6).map((hour) => `2024-03-10 0${hour}:30:00`);
    const scoreOf = (values: Value[]) =>
      score(request([{ name: "at", type: "timestamp", values }], [0.5, 1, 2, 3, 4, 5], 4), LIMITS);
    expect(await scoreOf(times)).toEqual(await scoreOf(times.map((time) => Date.parse(`${time}Z`))));
  });

  it("lets the event loop deliver an abort during a fit", async () => {
    const aborting = new AbortController();
    setImmediate(() => aborting.abort());
    expect(await score(large, { ...LIMITS, signal: aborting.signal })).toEqual({ type: "aborted" });
  });

  it("stops at its time limit", async () => {
    expect(await score(large, { ...LIMITS, timeoutMs: 1 })).toEqual(refused("score_timeout", "timeoutSeconds"));
  });
});

describe("a script estimator", () => {
  it("gets the train half with its target, and the test half without", async () => {
    const outcome = await score(
      {
        ...request([column("x", [1, 2, 3])], ["a", "b", "secret"], 2),
        estimator: { code: "function main(argument) { throw argument }" },
        scriptArgument: { inputs: { k: 1 }, nodes: {} },
      },
      LIMITS,
    );
    const train = [
      { x: 1, y: "a" },
      { x: 2, y: "b" },
    ];
    const message = JSON.stringify({ inputs: { k: 1 }, nodes: {}, train, test: [{ x: 3 }], target: "y" });
    expect(outcome).toEqual({ type: "error", code: "script_failed", message });
  });

  it("may give the bare probability of the greater of two labels", async () => {
    expect(await score(predicting([0.9, 0.5, 0], ["yes", "no"], ["yes", "no", "no"]), LIMITS)).toMatchObject({
      fields: { accuracy: 1, roc_auc: 1 },
      caveats: [],
    });
  });

  it("has numbers that are all labels read as labels", async () => {
    expect(await score(predicting([1, 1, 1], [1, 2], [1, 1, 2]), LIMITS)).toMatchObject({
      fields: { accuracy: 2 / 3 },
      caveats: [expect.stringContaining("returned labels")],
    });
  });

  it("may return more than a script node may, when the test half needs it", async () => {
    const labels = ["a".repeat(500), "b".repeat(500)];
    const truth = range(5000).map((i) => labels[i % 2] ?? null);
    expect(await score(predicting(truth, labels, truth), LIMITS)).toMatchObject({ fields: { accuracy: 1 } });
  });

  it.each<[unknown, string]>([
    [{ accuracy: 1 }, "an array of 2 predictions, one for each test row, and returned an object"],
    [["a"], "returned an array of 1"],
    [["a", "only in test"], `result[1] names "only in test"; the train half's labels are "a", "b"`],
    [["a", null], "result[1] is null; give a label"],
    [[{ a: 2, b: -1 }, "a"], 'result[0] gives "a" 2; a probability is a number from 0 to 1'],
    [[{ a: 0.5, b: 0.25 }, "a"], "result[0] has probabilities that sum to 0.75"],
  ])("is told what is wrong with %j", async (predictions, message) => {
    const outcome = await score(predicting(predictions, ["a", "b"], ["a", "only in test"]), LIMITS);
    expect(outcome).toEqual(refused("bad_predictions", message));
  });

  it("must return numbers for a regression", async () => {
    const outcome = await score(predicting(["1"], [0.5, 1], [1]), LIMITS);
    expect(outcome).toEqual(refused("bad_predictions", 'result[0] is "1"; a regression needs a number'));
  });

  it("is stopped by an abort", async () => {
    const given = { ...request([], [0, 1, 0], 2), estimator: { code: "for (;;);" } };
    expect(await score(given, { ...LIMITS, signal: AbortSignal.timeout(300) })).toEqual({ type: "aborted" });
  });
});
