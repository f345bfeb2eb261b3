import { effectsOf } from "./analyze.ts";
import { boundariesOf } from "./boundaries.ts";
import { boundsOf } from "./bounds.ts";
import { normalCdf, USUAL_ALPHA } from "./distributions.ts";
import { unseenShift } from "./mean-interval.ts";
import type { AnalysisRequest } from "./request.ts";
import type { Effect } from "./schema.ts";

const MOST_LOOKS = 10;

/** With fewer, a t statistic is too far from the normal one that the boundaries assume. */
const LEAST_BLOCKS = 10;

/** A look sees the first `blocks` blocks, and tests at the level `alpha`. */
export type Look = { blocks: number; alpha: number };

/**
 * A look at each tenth of the blocks, the last of them at the end. `tests`, one for each degree of freedom, share the 5%. Each level is stated
 * before that division, which Holm's correction then makes as it does without looks.
 */
export function planLooks(blocks: number, tests: number): Look[] {
  const tenths = Array.from({ length: MOST_LOOKS }, (_, look) => Math.ceil((blocks * (look + 1)) / MOST_LOOKS));
  const counts = [...new Set(tenths)].filter((count) => count >= Math.min(LEAST_BLOCKS, blocks));
  const fractions = counts.map((count) => count / blocks);
  const edges = boundariesOf(fractions, USUAL_ALPHA / tests);
  return counts.map((count, look) => ({
    blocks: count,
    alpha: Math.min(USUAL_ALPHA, 2 * tests * normalCdf(-(edges[look] ?? 0))),
  }));
}

/** Whether every main effect is either clear or inside the margin, at the request's level. */
export function areEffectsKnown(request: AnalysisRequest & { alpha: number }, blocks: number, margin: number): boolean {
  const values = request.rows.flatMap(({ value }) => value ?? []);
  const bounds = boundsOf(request.family, request.bounds, values);
  // Blocks that happen to agree show no spread, though they may have missed those in which the cells differ.
  const whole = blocks - (request.rows.length - values.length);
  const mayBeInside = whole > 0 && unseenShift(values, whole, bounds, request.alpha) <= margin;
  if (values.every((value) => value === values[0])) return mayBeInside && Number.isFinite(bounds.most - bounds.least);

  const mainOf = (family: AnalysisRequest["family"]): Effect[] =>
    effectsOf({ ...request, family }).filter(({ pHolm }) => pHolm !== undefined);
  const effects = mainOf(request.family);
  // The margin is in the metric's units, whereas some families give ratios.
  const differences = request.family === "gaussian" ? effects : mainOf("gaussian");
  const isInside = (effect: Effect | undefined): boolean =>
    effect !== undefined &&
    (effect.contrasts ?? [effect]).every(
      ({ low, high }) => low !== null && high !== null && low >= -margin && high <= margin,
    );
  return (
    effects.length > 0 &&
    effects.every(({ pHolm = 1 }, at) => pHolm < USUAL_ALPHA || (mayBeInside && isInside(differences[at])))
  );
}
