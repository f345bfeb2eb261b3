import type { Frame, FrameColumn, Value } from "../../../lib/data/score/frame.ts";
import type { ScoreRequest } from "../../../lib/data/score/index.ts";

export const LIMITS = { signal: new AbortController().signal, timeoutMs: 100_000 };

export function column(name: string, values: Value[]): FrameColumn {
  const present = values.filter((value) => value !== null);
  if (typeof present[0] === "string") return { name, type: "string", values };
  if (typeof present[0] === "boolean") return { name, type: "boolean", values };
  return { name, type: present.every(Number.isInteger) ? "integer" : "number", values };
}

/** Scores `linear` on a table whose first `trainRows` rows are the train half. */
export function request(features: FrameColumn[], targets: Value[], trainRows: number): ScoreRequest {
  const target = column("y", targets);
  const slice = (whole: FrameColumn, start: number, end: number) => ({
    ...whole,
    values: whole.values.slice(start, end),
  });
  const frame = (start: number, end: number): Frame => ({
    columns: features.map((feature) => slice(feature, start, end)),
    rows: end - start,
  });
  return {
    train: frame(0, trainRows),
    test: frame(trainRows, targets.length),
    trainTarget: slice(target, 0, trainRows),
    testTarget: slice(target, trainRows, targets.length),
    estimator: "linear",
    scriptArgument: {},
  };
}

/** Scores a script that returns `predictions`. */
export function predicting(predictions: unknown, train: Value[], test: Value[]): ScoreRequest {
  return {
    ...request([], [...train, ...test], train.length),
    estimator: { code: "const main = ({ inputs }) => inputs.predictions" },
    scriptArgument: { inputs: { predictions } },
  };
}
