import { type Bounds, clamp, effectBounds } from "./bounds.ts";
import type { Cell } from "./cells.ts";
import { afterLooks, normalCdf, normalQuantile, USUAL_ALPHA } from "./distributions.ts";
import { holm } from "./holm.ts";
import { AnalysisError, listed } from "./request.ts";
import { affordableResamples, FULL_RESAMPLES, type Random } from "./resampling.ts";
import type { Analysis, NonInferiority } from "./schema.ts";
import { ascending, at, deviations, mean, sum } from "./vectors.ts";

const BUDGET = 8e7;
const MIN_RESAMPLES = 199;
// The cost of sorting and counting one resampled mean, in units of one draw.
const CELL_OVERHEAD = 20;

type Hypothesis = { reference: string; margin: number; bounds: Bounds; alpha?: number } & Pick<
  Analysis,
  "direction" | "unit"
>;

/** A sample's mean, the variance and third cumulant of that mean, and how far each resample's mean lies from it. */
type Bootstrap = { estimate: number; variance: number; skew: number; errors: Float64Array };

export function testNonInferiority(
  cells: Cell[],
  { reference, margin, direction, unit, bounds, alpha = USUAL_ALPHA }: Hypothesis,
  random: Random,
): { result: NonInferiority; notes: string[] } {
  const base = cells.find(({ label }) => label === reference);
  if (!base) {
    throw new AnalysisError(
      `No cell is labelled "${reference}"; the cells are ${listed(cells.map(({ label }) => label))}`,
    );
  }
  if (!(Number.isFinite(margin) && margin >= 0)) {
    throw new AnalysisError(`The margin is ${margin}; give how much worse a cell may be, as a number from 0 up`);
  }

  // With the sign applied, higher is always better.
  const sign = direction === "maximize" ? 1 : -1;
  const samples = cells
    .filter((cell) => cell !== base)
    .map((cell) => ({
      label: cell.label,
      values: (unit === "case" ? paired(cell, base) : cell.values).map((y) => sign * y),
    }));
  const enough = ({ values }: { values: number[] }): boolean => values.length > 1 && base.values.length > 1;
  const compared = samples.filter(enough);
  const steps = base.values.length + sum(compared.map(({ values }) => values.length + CELL_OVERHEAD));
  const count = Math.max(MIN_RESAMPLES, affordableResamples(steps, BUDGET));
  // A resampled p is at least 1 / (count + 1), which after Holm's correction could make every test fail.
  const extrapolate = compared.length / (count + 1) > alpha / 5;

  const against =
    unit === "case" || compared.length === 0
      ? undefined
      : bootstrap(
          base.values.map((y) => -sign * y),
          count,
          random,
        );
  const tests = compared.map(({ label, values }) => {
    const own = bootstrap(values, count, random);
    const gain = against ? add(own, against) : own;
    return { label, gain: gain.estimate, flat: gain.variance === 0, ...bca(gain, -margin, extrapolate, alpha) };
  });
  const adjusted = holm(tests.map(({ p }) => p));
  const limits = effectBounds(bounds, "difference");
  const verdicts = tests.map(({ label, gain, bound }, index) => {
    const p = afterLooks(at(adjusted, index), alpha);
    // Adding 0 turns −0 into 0.
    return {
      label,
      difference: sign * gain + 0,
      bound: clamp(limits, sign * bound) + 0,
      p,
      nonInferior: bound > -margin && p < USUAL_ALPHA,
    };
  });

  const notes: string[] = [];
  const thin = samples.filter((sample) => !enough(sample)).map(({ label }) => label);
  const flat = tests.filter((test) => test.flat).map(({ label }) => label);
  if (thin.length > 0) {
    notes.push(`Non-inferiority leaves out ${listed(thin)}: it needs two ${unit}s in both the cell and the reference.`);
  }
  if (flat.length > 0) {
    notes.push(
      `Nothing varies between ${listed(flat)} and the reference, so the bootstrap bound shows no uncertainty.`,
    );
  }
  if (count < FULL_RESAMPLES) notes.push(`At this size, the bootstrap uses ${count} resamples, not ${FULL_RESAMPLES}.`);
  if (extrapolate) notes.push("Where no resample reaches the margin, the non-inferiority p uses a normal tail.");
  return { result: { reference, margin, cells: verdicts }, notes };
}

function paired(cell: Cell, base: Cell): number[] {
  const differences = [...cell.cases].flatMap(([id, value]) => {
    const other = base.cases.get(id);
    return other === undefined ? [] : [value - other];
  });
  return ascending(differences);
}

function bootstrap(values: number[], count: number, random: Random): Bootstrap {
  const n = values.length;
  const estimate = mean(values);
  const centred = Float64Array.from(values, (value) => value - estimate);
  const errors = new Float64Array(count);
  for (let draw = 0; draw < count; draw++) {
    let total = 0;
    for (let i = 0; i < n; i++) total += centred[Math.floor(random() * n)] ?? 0;
    errors[draw] = total / n;
  }
  return { estimate, variance: deviations(values, 2) / n ** 2, skew: deviations(values, 3) / n ** 3, errors };
}

function add(a: Bootstrap, b: Bootstrap): Bootstrap {
  return {
    estimate: a.estimate + b.estimate,
    variance: a.variance + b.variance,
    skew: a.skew + b.skew,
    errors: a.errors.map((error, draw) => error + at(b.errors, draw)),
  };
}

/** The lower BCa bound, and as `p` the level at which that bound would touch `limit`. */
function bca(gain: Bootstrap, limit: number, extrapolate: boolean, alpha: number): { bound: number; p: number } {
  const { estimate, variance, skew } = gain;
  const errors = gain.errors.toSorted();
  const least = 1 / (errors.length + 1);
  const floor = extrapolate ? 0 : least;
  if (variance === 0) return { bound: estimate, p: estimate > limit ? floor : 1 };

  const sd = Math.sqrt(variance);
  const tie = 1e-9 * sd;
  const upTo = (edge: number): number => errors.findLastIndex((error) => error <= edge) + 1;
  const score = (count: number): number => normalQuantile(Math.min(1 - least, (count + 1) * least));
  const bias = score((upTo(-tie) + upTo(tie) - 1) / 2);
  // For means, the jackknife's acceleration has this closed form.
  const acceleration = skew / (6 * sd ** 3);

  const z = bias + normalQuantile(alpha);
  const level = normalCdf(bias + z / (1 - acceleration * z));
  const bound = estimate + at(errors, Math.min(errors.length - 1, Math.floor(level * errors.length)));

  const reached = upTo(limit - estimate + tie);
  const w = (reached === 0 && extrapolate ? Math.min(score(0), (limit - estimate) / sd) : score(reached)) - bias;
  const stretch = 1 + acceleration * w;
  return { bound, p: Math.max(floor, stretch > 0 ? normalCdf(w / stretch - bias) : Number(w > 0)) };
}
