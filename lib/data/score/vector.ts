export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i] ?? 0;
  return total;
}

export function mean(values: Float64Array): number {
  return sum(values) / values.length;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] ?? 0) * (b[i] ?? 0);
  return total;
}

export function norm(values: Float64Array): number {
  return Math.sqrt(dot(values, values));
}

/** Adds `factor` times `values` to `target`, in place, and returns `target`. */
export function addScaled(target: Float64Array, factor: number, values: Float64Array): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] = (target[i] ?? 0) + factor * (values[i] ?? 0);
  return target;
}

/** Views of a vector that holds several of one length, end to end. */
export function split(values: Float64Array, length: number): Float64Array[] {
  return Array.from({ length: values.length / length }, (_, i) => values.subarray(i * length, (i + 1) * length));
}
