import type { Family } from "./schema.ts";

/** The least and the most that a value can be. An open end is infinite. */
export type Bounds = { least: number; most: number };

export const UNBOUNDED: Bounds = { least: -Infinity, most: Infinity };
export const FROM_ZERO: Bounds = { least: 0, most: Infinity };
export const PROPORTION: Bounds = { least: 0, most: 1 };

const OF_FAMILY: Record<Family, Bounds> = {
  gaussian: UNBOUNDED,
  gamma: FROM_ZERO,
  poisson: FROM_ZERO,
  negbin: FROM_ZERO,
  beta: PROPORTION,
};

/** What is declared, within what the family allows. Where nothing says otherwise, 0s and 1s are failures and passes. */
export function boundsOf(family: Family, declared: Bounds | undefined, values: (number | null)[]): Bounds {
  const allowed = OF_FAMILY[family];
  if (declared) return { least: within(allowed, declared.least), most: within(allowed, declared.most) };
  const isPassRate = family === "gaussian" && values.every((value) => value === null || value === 0 || value === 1);
  return isPassRate ? PROPORTION : allowed;
}

/** How far apart two means can be. */
export function effectBounds({ least, most }: Bounds, scale: "difference" | "ratio"): Bounds {
  return scale === "ratio" ? { least: least / most, most: most / least } : { least: least - most, most: most - least };
}

/** An interval that is cut at a bound covers the truth as often as before, since the truth is never beyond it. */
export function within({ least, most }: Bounds, value: number): number {
  return Math.min(most, Math.max(least, value));
}
