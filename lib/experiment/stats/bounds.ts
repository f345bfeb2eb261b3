import type { Family } from "./schema.ts";

/** The range of possible values. An open end is infinite. */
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

/** The declared bounds, clamped to the family's. With none declared, all-0-or-1 data count as a proportion. */
export function boundsOf(family: Family, declared: Bounds | undefined, values: (number | null)[]): Bounds {
  const allowed = OF_FAMILY[family];
  if (declared) return { least: clamp(allowed, declared.least), most: clamp(allowed, declared.most) };
  const isPassRate = family === "gaussian" && values.every((value) => value === null || value === 0 || value === 1);
  return isPassRate ? PROPORTION : allowed;
}

/** How far apart two means can be. */
export function effectBounds({ least, most }: Bounds, scale: "difference" | "ratio"): Bounds {
  return scale === "ratio" ? { least: least / most, most: most / least } : { least: least - most, most: most - least };
}

/** Clamps a value. Clamping an interval keeps its coverage, since the true value is never out of bounds. */
export function clamp({ least, most }: Bounds, value: number): number {
  return Math.min(most, Math.max(least, value));
}
