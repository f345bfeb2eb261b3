import type { SCORE_FIELDS, Task } from "../../protocol/score-fields.ts";
import type { Pace } from "./pace.ts";
import { type Ranking, rankingOf } from "./ranking.ts";
import { addScaled, dot, mean } from "./vector.ts";

export interface Metrics {
  fields: Record<string, number | null>;
  caveats: string[];
}

/** NaN stands for a metric that is undefined. */
type Scores<T extends Task> = Record<(typeof SCORE_FIELDS)[T][number], number>;

interface Tally {
  actual: number;
  predicted: number;
  correct: number;
}

export function regressionMetrics(truth: Float64Array, predicted: Float64Array): Metrics {
  const errors = addScaled(predicted.slice(), -1, truth);
  const centre = mean(truth);
  const deviations = truth.map((value) => value - centre);
  const varies = truth.some((value) => value !== truth[0]);
  const scores: Scores<"regression"> = {
    rmse: Math.sqrt(dot(errors, errors) / errors.length),
    mae: mean(errors.map(Math.abs)),
    r2: varies ? 1 - dot(errors, errors) / dot(deviations, deviations) : Number.NaN,
  };
  return metricsOf(scores, varies ? "the errors are too large to compute" : "the test half's target doesn't vary");
}

/**
 * `probabilities` has the train half's classes, least first. With two classes in all, the greater is the positive one;
 * with more, each is scored against the rest and the figures are averaged.
 */
export async function classificationMetrics(
  truth: string[],
  probabilities: Map<string, Float64Array>,
  pace: Pace,
): Promise<Metrics> {
  const tallies = talliesOf(truth, likeliest(probabilities, truth.length));
  const classes = [...new Set([...probabilities.keys(), ...tallies.keys()])];
  const scored = classes.length === 2 ? classes.slice(1) : classes;

  const rankings: Ranking[] = [];
  for (const label of scored) {
    rankings.push(rankingOf(probabilities.get(label) ?? new Float64Array(truth.length), (row) => truth[row] === label));
    await pace();
  }

  const present = [...tallies.values()].filter(({ actual }) => actual > 0);
  const scores: Scores<"classification"> = {
    accuracy: present.reduce((total, { correct }) => total + correct, 0) / truth.length,
    balanced_accuracy: average(present, ({ correct, actual }) => correct / actual),
    f1: average(
      scored.flatMap((label) => tallies.get(label) ?? []),
      ({ correct, actual, predicted }) => (2 * correct) / (actual + predicted),
    ),
    roc_auc: average(rankings, ({ rocAuc }) => rocAuc),
    average_precision: average(rankings, ({ averagePrecision }) => averagePrecision),
  };
  const reason =
    present.length < classes.length
      ? `the test half has only ${present.length} of the ${classes.length} classes`
      : "the test half's features are too large to compute with";
  const metrics = metricsOf(scores, reason);
  const unseen = classes.length - probabilities.size;
  if (unseen > 0) {
    metrics.caveats.push(`The train half lacks ${unseen} of the test half's classes, whose rows all count as wrong`);
  }
  return metrics;
}

/** The most probable label for each row. A tie goes to the first label. */
function likeliest(probabilities: Map<string, Float64Array>, rows: number): string[] {
  const labels = new Array<string>(rows).fill("");
  const greatest = new Float64Array(rows).fill(-1);
  for (const [label, probs] of probabilities) {
    probs.forEach((prob, row) => {
      if (prob <= (greatest[row] ?? 0)) return;
      greatest[row] = prob;
      labels[row] = label;
    });
  }
  return labels;
}

/** Has only the labels that occur or are predicted, which are those that scikit-learn's macro F1 averages over. */
function talliesOf(truth: string[], predicted: string[]): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  function tallyOf(label: string): Tally {
    const tally = tallies.get(label) ?? { actual: 0, predicted: 0, correct: 0 };
    tallies.set(label, tally);
    return tally;
  }
  for (const label of truth) tallyOf(label).actual++;
  predicted.forEach((label, row) => {
    tallyOf(label).predicted++;
    if (label === truth[row]) tallyOf(label).correct++;
  });
  return tallies;
}

function average<T>(items: T[], scoreOf: (item: T) => number): number {
  return mean(Float64Array.from(items, scoreOf));
}

function metricsOf(scores: Record<string, number>, whyUndefined: string): Metrics {
  const fields = Object.fromEntries(
    Object.entries(scores).map(([name, score]) => [name, Number.isFinite(score) ? score : null]),
  );
  const missing = Object.keys(fields).filter((name) => fields[name] === null);
  return { fields, caveats: missing.length > 0 ? [`No value for ${missing.join(", ")}: ${whyUndefined}`] : [] };
}
