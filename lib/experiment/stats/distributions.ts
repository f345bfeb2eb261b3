import jStat from "jstat";

/** P(F > f). With an infinite `residualDf` that is the chi-square tail of `f · df`. */
export function fTail(f: number, df: number, residualDf: number): number {
  if (f <= 0) return 1;
  if (f === Infinity) return 0;
  if (residualDf === Infinity) return upperGamma(df / 2, (f * df) / 2);
  return jStat.ibeta(residualDf / (residualDf + df * f), residualDf / 2, df / 2);
}

export function normalCdf(z: number): number {
  const tail = fTail(z * z, 1, Infinity) / 2;
  return z < 0 ? tail : 1 - tail;
}

export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}

export const USUAL_ALPHA = 0.05;

/** Scales a p-value so that it is below 0.05 exactly when it was below `alpha`. */
export function afterLooks(p: number, alpha: number): number {
  return alpha === USUAL_ALPHA ? p : Math.min(1, (p * USUAL_ALPHA) / alpha);
}

/** The half-width of a 1 − `alpha` interval in standard errors: Student's, or normal when `df` is infinite. */
export function criticalValue(df: number, alpha: number = USUAL_ALPHA): number {
  // From the lower tail a small `alpha` loses no digits. From the upper, the usual one gives every release's last digit.
  const p = alpha === USUAL_ALPHA ? 0.975 : alpha / 2;
  return Math.abs(df === Infinity ? normalQuantile(p) : jStat.studentt.inv(p, df));
}

/** jstat gives only the lower tail, whose complement is 0 below 1e-16, so the far tail is Legendre's continued fraction. */
function upperGamma(a: number, x: number): number {
  if (x < a + 1) return 1 - jStat.lowRegGamma(a, x);
  let rest = 0;
  for (let i = 150; i >= 1; i--) rest = (i * (a - i)) / (x + 2 * i + 1 - a + rest);
  return Math.exp(a * Math.log(x) - x - jStat.gammaln(a)) / (x + 1 - a + rest);
}

/** Not in jstat. From 12 up, the asymptotic series is good to 1e-14; smaller arguments use the recurrence. */
export function digamma(value: number): number {
  let x = value;
  let shift = 0;
  for (; x < 12; x++) shift -= 1 / x;
  const r = 1 / (x * x);
  return shift + Math.log(x) - 0.5 / x - r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r / 132))));
}

export function trigamma(value: number): number {
  let x = value;
  let shift = 0;
  for (; x < 12; x++) shift += 1 / (x * x);
  const r = 1 / (x * x);
  return shift + 1 / x + r / 2 + (r / x) * (1 / 6 - r * (1 / 30 - r * (1 / 42 - r * (1 / 30 - (r * 5) / 66))));
}
