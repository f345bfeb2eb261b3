import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { fTail } from "./distributions.ts";
import type { Fit } from "./fit.ts";
import { contrastsOf, marginTotals, type Term } from "./terms.ts";
import { at, dot } from "./vectors.ts";

// Factoring takes df³ / 6 steps.
const MAX_JOINT_DF = 1024;

export type Factored = {
  /** Transforms contrasts into uncorrelated ones of unit variance. */
  whiten: (contrasts: Float64Array) => Float64Array;
  solve: (contrasts: Float64Array) => number[];
};

/** The covariance of a term's contrasts, factored; undefined if it is singular or too large. */
export function factorCovariance(term: Term, fit: Fit, floor: number): Factored | undefined {
  const df = term.rows.length;
  if (df > MAX_JOINT_DF || df > (fit.cases === undefined ? Infinity : fit.residualDf)) return undefined;
  const covariance = covarianceOf(term, fit);
  const cholesky = new CholeskyDecomposition(new Matrix(covariance));
  const lower = cholesky.lowerTriangularMatrix.to2DArray().map((row) => Float64Array.from(row));
  const regular = lower.every((row, i) => at(row, i) > Math.max(floor, 1e-6 * Math.sqrt(covariance[i]?.[i] ?? 0)));
  if (!regular || !cholesky.isPositiveDefinite()) return undefined;
  return {
    whiten: (contrasts) => {
      const white = new Float64Array(df);
      let i = 0;
      for (const row of lower) {
        white[i] = ((contrasts[i] ?? 0) - dot(row, white)) / (row[i] ?? 1);
        i++;
      }
      return white;
    },
    solve: (contrasts) => cholesky.solve(Matrix.columnVector([...contrasts])).to1DArray(),
  };
}

function covarianceOf(term: Term, fit: Fit): Float64Array[] {
  const df = term.rows.length;
  const variances = marginTotals(term, fit.variances);
  const loadings = fit.loadings.map((loading) => contrastsOf(term, loading));
  const across = term.rows.map((_, i) => Float64Array.from(loadings.map((loading) => at(loading, i))));
  const covariance = across.map((a) => Float64Array.from(across.map((b) => dot(a, b))));

  const users = Array.from({ length: term.margins }, (): number[] => []);
  for (const [index, row] of term.rows.entries()) {
    for (const { margin } of row) users[margin]?.push(index);
  }
  // A margin has the same sign in every contrast that uses it, so it only ever adds.
  for (const [margin, indexes] of users.entries()) {
    const variance = at(variances, margin) / fit.eta.length ** 2;
    for (const i of indexes) {
      const row = covariance[i] ?? new Float64Array(df);
      for (const j of indexes) row[j] = (row[j] ?? 0) + variance;
    }
  }
  return covariance;
}

/** The p-value of a Wald statistic: by F, by chi-square if `residualDf` is infinite, and by Hotelling's T² with cases. */
export function waldTail(wald: number, df: number, { cases, residualDf }: Fit): number {
  if (cases === undefined) return fTail(wald / df, df, residualDf);
  return fTail((wald * (cases - df)) / (df * (cases - 1)), df, cases - df);
}
