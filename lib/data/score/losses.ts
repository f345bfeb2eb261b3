import { addScaled, dot } from "./vector.ts";

/** A convex loss's value, gradient and Hessian at some scores. Vectors hold each output's rows in turn. */
export interface Expansion {
  value: number;
  gradient: Float64Array;
  /** Multiplies a change of scores by the Hessian, in place. */
  curve(change: Float64Array): Float64Array;
}

export interface Loss {
  outputs: number;
  at(scores: Float64Array): Expansion;
}

export function squaredLoss(truth: Float64Array): Loss {
  return {
    outputs: 1,
    at(scores: Float64Array): Expansion {
      const errors = addScaled(scores.slice(), -1, truth);
      return { value: dot(errors, errors) / 2, gradient: errors, curve: (change) => change };
    },
  };
}

export function sigmoid(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

/** `truth` is 0 or 1, and the one output is the log-odds of 1. */
export function logisticLoss(truth: number[]): Loss {
  return {
    outputs: 1,
    at(scores: Float64Array): Expansion {
      const probs = scores.map(sigmoid);
      const variances = probs.map((prob) => prob * (1 - prob));
      return {
        value: scores.reduce((total, score, row) => total + softplus(truth[row] ? -score : score), 0),
        gradient: probs.map((prob, row) => prob - (truth[row] ?? 0)),
        curve(change: Float64Array): Float64Array {
          for (let row = 0; row < change.length; row++) change[row] = (change[row] ?? 0) * (variances[row] ?? 0);
          return change;
        },
      };
    },
  };
}

/** Each row's log-probability of each class, computed so that no score overflows. */
export function logSoftmax(scores: Float64Array, rows: number): Float64Array {
  const logs = new Float64Array(scores.length);
  for (let row = 0; row < rows; row++) {
    let greatest = Number.NEGATIVE_INFINITY;
    let total = 0;
    for (let i = row; i < scores.length; i += rows) greatest = Math.max(greatest, scores[i] ?? 0);
    for (let i = row; i < scores.length; i += rows) total += Math.exp((scores[i] ?? 0) - greatest);
    const logTotal = Math.log(total);
    for (let i = row; i < scores.length; i += rows) logs[i] = (scores[i] ?? 0) - greatest - logTotal;
  }
  return logs;
}

/** `truth` is each row's class, counted from 0, and there is an output for each class. */
export function multinomialLoss(truth: number[], classes: number): Loss {
  const rows = truth.length;
  return {
    outputs: classes,
    at(scores: Float64Array): Expansion {
      const logs = logSoftmax(scores, rows);
      const probs = logs.map(Math.exp);
      const gradient = probs.slice();
      let value = 0;
      truth.forEach((actual, row) => {
        const i = actual * rows + row;
        value -= logs[i] ?? 0;
        gradient[i] = (probs[i] ?? 0) - 1;
      });
      function curve(change: Float64Array): Float64Array {
        for (let row = 0; row < rows; row++) {
          let expected = 0;
          for (let i = row; i < change.length; i += rows) expected += (probs[i] ?? 0) * (change[i] ?? 0);
          for (let i = row; i < change.length; i += rows) change[i] = (probs[i] ?? 0) * ((change[i] ?? 0) - expected);
        }
        return change;
      }
      return { value, gradient, curve };
    },
  };
}

/** log(1 + eˣ), without overflow. */
function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}
