import type { Task } from "../../protocol/score-fields.ts";
import type { Interpreter, Limits } from "../workspace/engine.ts";
import type { Estimator } from "./estimator.ts";
import { type FailureCode, ScoreFailure } from "./failure.ts";
import type { Frame, FrameColumn } from "./frame.ts";
import { linearEstimator } from "./linear.ts";
import { classificationMetrics, type Metrics, regressionMetrics } from "./metrics.ts";
import { type Pace, paceWithin } from "./pace.ts";
import { scriptEstimator } from "./scripted.ts";
import { classesOf, type Half, labelledRows, quantitiesOf, taskOf } from "./target.ts";

export { type Frame, type FrameColumn, rowsOf } from "./frame.ts";
export { taskOf } from "./target.ts";

export interface ScoreRequest {
  /** Features only, like `test`. */
  train: Frame;
  test: Frame;
  trainTarget: FrameColumn;
  testTarget: FrameColumn;
  task?: Task;
  estimator: "linear" | { code: string; interpreter?: Interpreter };
  /** What a script estimator's `main` gets besides `train`, `test` and `target`. */
  scriptArgument: object;
}

export type ScoreOutcome =
  | ({ type: "scored"; task: Task } & Metrics)
  | { type: "error"; code: FailureCode; message: string }
  | { type: "aborted" };

/** Fits an estimator on the train half, and measures its predictions against test labels that it never sees. */
export async function score(request: ScoreRequest, limits: Limits): Promise<ScoreOutcome> {
  try {
    return await fitAndMeasure(request, limits);
  } catch (error) {
    if (limits.signal.aborted) return { type: "aborted" };
    if (error instanceof ScoreFailure) return { type: "error", code: error.code, message: error.message };
    throw error;
  }
}

async function fitAndMeasure(request: ScoreRequest, limits: Limits): Promise<ScoreOutcome> {
  const pace = paceWithin(limits);
  const train = await labelledRows({ features: request.train, target: request.trainTarget }, "train", pace);
  const test = await labelledRows({ features: request.test, target: request.testTarget }, "test", pace);
  const estimator =
    request.estimator === "linear"
      ? linearEstimator(train, test.features, pace)
      : scriptEstimator({ ...request.estimator, argument: request.scriptArgument, limits }, train, test.features, pace);

  const task = taskOf(train.target, request.task);
  const { fields, caveats } =
    task === "regression"
      ? await measureRegression(estimator, train, test)
      : await measureClassification(estimator, train, test, pace);

  const blankInTrain = request.train.rows - train.features.rows;
  const blankInTest = request.test.rows - test.features.rows;
  if (blankInTrain + blankInTest > 0) {
    caveats.unshift(`Rows with a blank target were left out: ${blankInTrain} in train, ${blankInTest} in test`);
  }
  return { type: "scored", task, fields, caveats };
}

async function measureRegression(estimator: Estimator, train: Half, test: Half): Promise<Metrics> {
  const predicted = await estimator.regress(quantitiesOf(train.target));
  const { fields, caveats } = regressionMetrics(quantitiesOf(test.target), predicted.values);
  return { fields, caveats: [...predicted.caveats, ...caveats] };
}

async function measureClassification(estimator: Estimator, train: Half, test: Half, pace: Pace): Promise<Metrics> {
  const predicted = await estimator.classify(classesOf(train.target));
  const { fields, caveats } = await classificationMetrics(test.target.values.map(String), predicted.byLabel, pace);
  return { fields, caveats: [...predicted.caveats, ...caveats] };
}
