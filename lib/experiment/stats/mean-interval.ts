import { type Bounds, clamp, effectBounds } from "./bounds.ts";
import { criticalValue } from "./distributions.ts";
import { ascending, deviations, mean } from "./vectors.ts";

/** An end that the data can't fix is infinite. */
export type Estimate = { mean: number; low: number; high: number };

const HALVINGS = 40;

/**
 * The lowest mean that a score test doesn't reject. The test takes its variance from the likeliest distribution that has
 * the tested mean and no value below `least`, so it allows for bad values that the sample happens to lack.
 *
 * That distribution weighs a value by 1 / (1 + λe), where e is its excess over the tested mean, and the statistic is
 * z² = λ·Σe. Both factors grow with every value, so a lower value never raises the limit.
 */
function lowerLimit(values: number[], least: number, z: number): number {
  const centre = mean(values);
  let [rejected, kept] = [least, centre];
  for (let step = 0; step < HALVINGS && rejected < kept; step++) {
    const tested = (rejected + kept) / 2;
    const critical = z ** 2 / (values.length * (centre - tested));
    let slope = 0;
    for (const value of values) slope += (value - tested) / (1 + critical * (value - tested));
    if (critical * (tested - least) < 1 && slope > 0) rejected = tested;
    else kept = tested;
  }
  return rejected;
}

/** For values of 0 and 1 this is Wilson's interval, and for differences between pairs of them it is Tango's. */
function scoreInterval(values: number[], { least, most }: Bounds, alpha: number): Estimate {
  const z = criticalValue(Infinity, alpha);
  const mirrored = values.map((value) => -value);
  return { mean: mean(values), low: lowerLimit(values, least, z), high: -lowerLimit(mirrored, -most, z) };
}

function studentInterval(values: number[], alpha: number): Estimate {
  const [n, centre] = [values.length, mean(values)];
  const half = n < 2 ? Infinity : criticalValue(n - 1, alpha) * Math.sqrt(deviations(values, 2) / (n - 1) / n);
  return { mean: centre, low: centre - half, high: centre + half };
}

function isClosed({ least, most }: Bounds): boolean {
  return Number.isFinite(most - least);
}

/** The mean of paired differences in a metric that has these bounds. */
export function pairedInterval(differences: number[], bounds: Bounds, alpha: number): Estimate {
  const values = ascending(differences);
  if (isClosed(bounds)) return scoreInterval(values, effectBounds(bounds, "difference"), alpha);
  // With no bounds to go by, the largest change that was seen is taken to be possible in either direction.
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const score = scoreInterval(values, { least: -largest, most: largest }, alpha);
  const { low, high } = studentInterval(values, alpha);
  return { mean: score.mean, low: Math.min(low, score.low), high: Math.max(high, score.high) };
}

/** The difference between the means of two independent samples, from each one's own interval, as Newcombe does it. */
export function unpairedInterval(after: number[], before: number[], bounds: Bounds, alpha: number): Estimate {
  const own = (values: number[]): Estimate =>
    isClosed(bounds) ? scoreInterval(ascending(values), bounds, alpha) : studentInterval(ascending(values), alpha);
  const [a, b] = [own(after), own(before)];
  const [difference, limits] = [a.mean - b.mean, effectBounds(bounds, "difference")];
  return {
    mean: difference,
    low: clamp(limits, difference - Math.hypot(a.mean - a.low, b.high - b.mean)),
    high: clamp(limits, difference + Math.hypot(a.high - a.mean, b.mean - b.low)),
  };
}

/**
 * How far a mean could be from that of `count` values through a share of others that they all missed. Where there are
 * no bounds, those are taken to lie anywhere between zero and the values seen.
 */
export function unseenShift(values: number[], count: number, bounds: Bounds, alpha: number): number {
  const [least, most] = [values.reduce((a, b) => Math.min(a, b), 0), values.reduce((a, b) => Math.max(a, b), 0)];
  return (1 - alpha ** (1 / count)) * (isClosed(bounds) ? bounds.most - bounds.least : most - least);
}
