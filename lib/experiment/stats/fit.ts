import type { Cell } from "./cells.ts";
import { listed, NotEstimable } from "./request.ts";
import type { Family } from "./schema.ts";
import { at, dot } from "./vectors.ts";

export type Link = {
  scale: "difference" | "ratio";
  apply: (mean: number) => number;
  invert: (eta: number) => number;
  /** The derivative of the mean with respect to the linear predictor. */
  slope: (mean: number) => number;
};

const LOG: Link = { scale: "ratio", apply: Math.log, invert: Math.exp, slope: (mean) => mean };

export const LINKS: Record<Family, Link> = {
  gaussian: { scale: "difference", apply: (mean) => mean, invert: (eta) => eta, slope: () => 1 },
  gamma: LOG,
  poisson: LOG,
  negbin: LOG,
  beta: {
    scale: "difference",
    apply: (mean) => Math.log(mean / (1 - mean)),
    invert: (eta) => 1 / (1 + Math.exp(-eta)),
    slope: (mean) => mean * (1 - mean),
  },
};

/**
 * A saturated model is one linked mean per cell, so no design matrix is ever built. Their covariance is
 * `diag(variances)` plus the outer product of each loading with itself.
 */
export type Fit = {
  link: Link;
  eta: Float64Array;
  variances: Float64Array;
  loadings: Float64Array[];
  /** Infinite where tests use the normal distribution rather than t. */
  residualDf: number;
  /** The number of cases, if the unit is the case. Each case is then one loading. */
  cases?: number;
  /** The p-value for a nonzero contrast with zero variance, where t is infinite but chance could explain it. */
  noiselessP: number;
  notes: string[];
};

/** The standard error of a weighted sum of the cells' linked means. */
export function standardError(fit: Fit, weights: Float64Array): number {
  let variance = 0;
  for (let cell = 0; cell < weights.length; cell++) variance += at(weights, cell) ** 2 * at(fit.variances, cell);
  for (const loading of fit.loadings) variance += dot(loading, weights) ** 2;
  return Math.sqrt(variance);
}

/** An estimate or standard error below this is rounding error, and is treated as zero. */
export function roundingFloor(fit: Fit): number {
  const largest = (vector: Float64Array): number => vector.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  return 1e-14 * fit.loadings.reduce((most, loading) => Math.max(most, largest(loading)), largest(fit.eta));
}

export function linkedMeans(link: Link, means: number[], cells: Cell[]): Float64Array {
  const eta = Float64Array.from(means, link.apply);
  const zero = cells.filter((_, index) => !Number.isFinite(eta[index])).map(({ label }) => label);
  if (zero.length > 0) {
    throw new NotEstimable(`every value is 0 in ${listed(zero)}, and a ratio needs more. Try the gaussian family.`);
  }
  return eta;
}
