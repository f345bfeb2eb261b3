export { dot, sum } from "../../data/score/vector.ts";

export function at(vector: ArrayLike<number>, index: number): number {
  return vector[index] ?? Number.NaN;
}

/** A canonical order, without −0. Rounding in sums and the choice of resamples both depend on order. */
export function ascending(values: number[]): number[] {
  const copy = values.map((value) => value + 0);
  // Most cases have one value, and a typed array costs far more to make than to sort.
  return copy.length < 2 ? copy : [...new Float64Array(copy).sort()];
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
