export type Vector = ArrayLike<number>;

export function at(vector: Vector, index: number): number {
  return vector[index] ?? Number.NaN;
}

export function sum(vector: Vector): number {
  let total = 0;
  for (let i = 0; i < vector.length; i++) total += vector[i] ?? 0;
  return total;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] ?? 0) * (b[i] ?? 0);
  return total;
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

/** The sum of the deviations from the mean, each raised to `power`. */
export function deviations(values: number[], power: 2 | 3): number {
  const centre = mean(values);
  return values.reduce((total, value) => total + (value - centre) ** power, 0);
}
