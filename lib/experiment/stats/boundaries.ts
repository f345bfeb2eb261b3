import { normalCdf, normalQuantile } from "./distributions.ts";
import { bisect } from "./roots.ts";

// A two-sided group-sequential test with Lan and DeMets' alpha spending, of the O'Brien-Fleming kind. It spends little
// on early looks, so a sweep that goes to its end is tested at nearly the usual level.

/** Simpson's rule needs an even number of intervals. */
const INTERVALS = 400;

/** The density of the score at some points, each times its weight in an integral. */
type Mass = { score: number; mass: number }[];

function spentBy(fraction: number, alpha: number): number {
  return 4 * normalCdf(normalQuantile(alpha / 4) / Math.sqrt(fraction));
}

/**
 * The critical z at each look, such that with no effect the chance of ever passing one is `alpha`. `fractions` are
 * the shares of all the data that the looks see, rising to 1. The recursion is Armitage, McPherson and Rowe's.
 */
export function boundariesOf(fractions: readonly number[], alpha: number): number[] {
  let going: Mass = [{ score: 0, mass: 1 }];
  return fractions.map((fraction, look) => {
    const before = fractions[look - 1] ?? 0;
    const step = Math.sqrt(fraction - before);
    const allowed = spentBy(fraction, alpha) - (look === 0 ? 0 : spentBy(before, alpha));
    const crossing = (edge: number): number =>
      2 * going.reduce((sum, { score, mass }) => sum + mass * normalCdf((score - edge) / step), 0);
    const edge = bisect((x) => crossing(x) - allowed, 0, 12 * Math.sqrt(fraction));
    going = within(edge, going, step);
    return edge / Math.sqrt(fraction);
  });
}

/** Where the paths are that have crossed no boundary, one normal step later. */
function within(edge: number, going: Mass, step: number): Mass {
  const width = (2 * edge) / INTERVALS;
  return Array.from({ length: INTERVALS + 1 }, (_, index) => {
    const score = index * width - edge;
    const weight = index === 0 || index === INTERVALS ? 1 : 2 + 2 * (index % 2);
    const density = going.reduce(
      (sum, from) => sum + from.mass * Math.exp(-(((score - from.score) / step) ** 2) / 2),
      0,
    );
    return { score, mass: (density * weight * width) / (3 * step * Math.sqrt(2 * Math.PI)) };
  });
}
