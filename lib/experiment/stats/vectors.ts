export { dot, sum } from "../../data/score/vector.ts";

export function at(vector: ArrayLike<number>, index: number): number {
  return vector[index] ?? Number.NaN;
}

/** A canonical order, without −0. Rounding in sums and the choice of resamples both depend on order. */
export function ascending(values: number[]): number[] {
  return Array.from(Float64Array.from(values, (value) => value + 0).sort());
}

/** Measured from the first value, so the mean of equal values is exactly that value and their spread exactly 0. */
export function mean(values: number[]): number {
  const first = at(values, 0);
  return first + values.reduce((total, value) => total + (value - first), 0) / values.length;
}

export function deviations(values: number[], power: 2 | 3): number {
  const centre = mean(values);
  return values.reduce((total, value) => total + (value - centre) ** power, 0);
}
