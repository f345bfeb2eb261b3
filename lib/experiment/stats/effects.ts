import { type Bounds, clamp, effectBounds } from "./bounds.ts";
import { criticalValue, fTail } from "./distributions.ts";
import { type Fit, roundingFloor, standardError } from "./fit.ts";
import { holm } from "./holm.ts";
import { type Factored, factorCovariance, waldTail } from "./joint-test.ts";
import { listed } from "./request.ts";
import type { Contrast, Effect } from "./schema.ts";
import { cellWeights, contrastsOf, type Term } from "./terms.ts";
import { at, dot } from "./vectors.ts";

// The number of pairs grows with the square of the levels: 30 make 435.
const MAX_LEVELS_PAIRED = 30;

export type Tested = { term: Term; effect: Effect; factored: Factored | undefined };

type Inference = Fit & { means: Float64Array; slopes: Float64Array; critical: number; floor: number; limits: Bounds };

export function estimateEffects(
  terms: Term[],
  fit: Fit,
  bounds: Bounds,
  alpha?: number,
): { tested: Tested[]; notes: string[] } {
  const means = fit.eta.map(fit.link.invert);
  const inference: Inference = {
    ...fit,
    means,
    slopes: means.map(fit.link.slope),
    critical: criticalValue(fit.residualDf, alpha),
    floor: roundingFloor(fit),
    limits: effectBounds(bounds, fit.link.scale),
  };
  const tested = terms.map((term): Tested => {
    const factored = factorCovariance(term, fit, inference.floor);
    const effect = term.rows.length === 1 ? singleEffect(term, inference) : jointEffect(term, inference, factored);
    return { term, effect, factored };
  });
  const main = tested.filter(({ term }) => term.factors.length === 1).map(({ effect }) => effect);
  const adjusted = holm(main.map(({ p }) => p));
  for (const [index, effect] of main.entries()) effect.pHolm = at(adjusted, index);
  return { tested, notes: caveats(tested, fit) };
}

function singleEffect(term: Term, fit: Inference): Effect {
  const weights = cellWeights(term, [1]);
  const { estimate, se, p } = test(dot(weights, fit.eta), standardError(fit, weights), fit);
  const { effect, low, high } = compare(weights.map(Math.sign), fit);
  return { term: term.name, coefficient: estimate, se, p, effect, low, high, df: 1 };
}

function jointEffect(term: Term, fit: Inference, factored: Factored | undefined): Effect {
  const df = term.rows.length;
  const white = factored?.whiten(contrastsOf(term, fit.eta));
  const p = white ? waldTail(dot(white, white), df, fit) : bonferroni(term, fit);
  const joint: Effect = { term: term.name, coefficient: null, se: null, p, effect: null, low: null, high: null, df };
  return term.factors.length === 1 ? { ...joint, contrasts: pairwise(term, fit) } : joint;
}

function bonferroni(term: Term, fit: Inference): number {
  const ps = term.rows.map((row) => {
    const weights = cellWeights({ ...term, rows: [row] }, [1]);
    return test(dot(weights, fit.eta), standardError(fit, weights), fit).p;
  });
  return Math.min(1, Math.min(...ps) * ps.length);
}

function pairwise({ factors, marginOf }: Term, fit: Inference): Contrast[] {
  const levels = factors.flatMap((factor) => factor.levels);
  const starts = levels.length > MAX_LEVELS_PAIRED ? levels.slice(0, 1) : levels;
  return starts.flatMap((from, a) =>
    levels.slice(a + 1).map((to, after) => {
      const sides = fit.eta.map((_, cell) => Number(marginOf[cell] === a + 1 + after) - Number(marginOf[cell] === a));
      return { from, to, ...compare(sides, fit) };
    }),
  );
}

/** Compares the unweighted means of the cells marked +1 and −1, with the delta method for the interval. */
function compare(sides: Float64Array, fit: Inference): Omit<Contrast, "from" | "to"> {
  const [upper, lower] = [sides.map((side) => Number(side > 0)), sides.map((side) => Number(side < 0))];
  const [to, from, count] = [dot(upper, fit.means), dot(lower, fit.means), dot(upper, upper)];
  const ratio = fit.link.scale === "ratio";
  const gradient = sides.map((side, cell) => (side * at(fit.slopes, cell)) / (ratio ? (side > 0 ? to : from) : count));
  const { estimate, se, p } = test(
    ratio ? Math.log(to / from) : (to - from) / count,
    standardError(fit, gradient),
    fit,
  );
  const toScale = (value: number): number => clamp(fit.limits, ratio ? Math.exp(value) : value);
  const halfWidth = fit.critical * se;
  return { effect: toScale(estimate), low: toScale(estimate - halfWidth), high: toScale(estimate + halfWidth), p };
}

function test(estimate: number, se: number, fit: Inference): { estimate: number; se: number; p: number } {
  if (se > fit.floor) return { estimate, se, p: fTail((estimate / se) ** 2, 1, fit.residualDf) };
  if (Math.abs(estimate) <= fit.floor) return { estimate: 0, se: 0, p: 1 };
  return { estimate, se: 0, p: fit.noiselessP };
}

function caveats(tested: Tested[], { cases }: Fit): string[] {
  const note = (applies: (one: Tested) => boolean, text: (names: string) => string): string[] => {
    const names = tested.filter(applies).map(({ term }) => term.name);
    return names.length > 0 ? [text(listed(names))] : [];
  };
  return [
    ...note(
      ({ effect }) => effect.se === 0 || (effect.contrasts?.every(({ low, high }) => low === high) ?? false),
      (names) =>
        cases === undefined
          ? `Nothing varies within the cells, so for ${names} the interval has no width and p is Fisher's exact test's.`
          : `Every case gives the same contrast for ${names}, so the interval has no width and p is a sign test's.`,
    ),
    ...note(
      ({ effect, factored }) => effect.df > 1 && !factored,
      (names) => `The data cannot support a joint test of ${names}, so p is Bonferroni's over the term's contrasts.`,
    ),
    ...note(
      ({ term }) => term.factors.length === 1 && term.margins > MAX_LEVELS_PAIRED,
      (names) => `With over ${MAX_LEVELS_PAIRED} levels of ${names}, each is contrasted with the reference only.`,
    ),
  ];
}
