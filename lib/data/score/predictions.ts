import { startOf } from "../../base/phrases.ts";
import { labelColumns, type Probabilities, type Quantities } from "./estimator.ts";
import { ScoreFailure } from "./failure.ts";
import { listOf } from "./list.ts";

/** Allows for rounded probabilities, but rejects counts and raw scores. */
const SUM_TOLERANCE = 0.02;
const MAX_QUOTED = 60;

export function readQuantities(result: unknown, rows: number): Quantities {
  const values = Float64Array.from(onePerRow(result, rows), (prediction, row) => {
    if (typeof prediction === "number") return prediction;
    throw badPrediction(row, `is ${quote(prediction)}; a regression needs a number`);
  });
  return { values, caveats: [] };
}

/** A bare label has probability 1. */
export function readProbabilities(result: unknown, rows: number, classes: string[]): Probabilities {
  const predictions = onePerRow(result, rows);
  const allLabels = predictions.every((prediction) => isLabel(prediction) && classes.includes(String(prediction)));
  if (classes.length === 2 && !allLabels && predictions.every(isProbability)) {
    const positive = Float64Array.from(predictions);
    return { byLabel: labelColumns(classes, [positive.map((prob) => 1 - prob), positive]), caveats: [] };
  }

  const byLabel = new Map(classes.map((label) => [label, new Float64Array(rows)]));
  predictions.forEach((prediction, row) => {
    let total = 0;
    for (const [label, prob] of probsOf(prediction, row)) {
      const probs = byLabel.get(label);
      if (!probs) throw badPrediction(row, `names ${quote(label)}; the train half's labels are ${listOf(classes)}`);
      if (!isProbability(prob)) {
        throw badPrediction(row, `gives ${quote(label)} ${quote(prob)}; a probability is a number from 0 to 1`);
      }
      probs[row] = prob;
      total += prob;
    }
    if (Math.abs(total - 1) > SUM_TOLERANCE) throw badPrediction(row, `has probabilities that sum to ${total}, not 1`);
  });
  const caveats = allLabels
    ? ["The estimator returned labels, so roc_auc and average_precision treat each as certain; return probabilities"]
    : [];
  return { byLabel, caveats };
}

function onePerRow(result: unknown, rows: number): unknown[] {
  if (Array.isArray(result) && result.length === rows) return result;
  const returned = Array.isArray(result) ? `an array of ${result.length}` : quote(result);
  throw new ScoreFailure(
    "bad_predictions",
    `main must return an array of ${rows} predictions, one for each test row, and returned ${returned}`,
  );
}

function probsOf(prediction: unknown, row: number): [string, unknown][] {
  if (isLabel(prediction)) return [[String(prediction), 1]];
  if (typeof prediction === "object" && prediction && !Array.isArray(prediction)) return Object.entries(prediction);
  throw badPrediction(row, `is ${quote(prediction)}; give a label, or an object of probabilities by label`);
}

function isLabel(value: unknown): boolean {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}

function isProbability(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

function quote(value: unknown): string {
  if (Array.isArray(value)) return "an array";
  if (typeof value === "object" && value) return "an object";
  return JSON.stringify(typeof value === "string" ? startOf(value, MAX_QUOTED) : value);
}

function badPrediction(row: number, problem: string): ScoreFailure {
  return new ScoreFailure("bad_predictions", `result[${row}] ${problem}`);
}
