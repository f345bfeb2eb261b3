import type { Cell } from "./cells.ts";
import type { Tested } from "./effects.ts";
import type { Fit } from "./fit.ts";
import { type Factored, waldTail } from "./joint-test.ts";
import { affordableResamples, FULL_RESAMPLES, type Random } from "./resampling.ts";
import { cellWeights, contrastsOf } from "./terms.ts";
import { at, dot, sum } from "./vectors.ts";

const BUDGET = 2e8;
const MIN_DRAWS = 99;
// What one term's allocations and tail probability cost, in the budget's steps.
const TERM_OVERHEAD = 400;

type Testable = Tested & { factored: Factored };
/** Draws one rearrangement of the data, and gives each term's Wald statistic under it. */
type Draw = () => number[];

/**
 * Sets `pPermutation` on a gaussian fit's effects, and returns notes. Terms are compared by their smallest p, which is
 * max-|t| when all have one degree of freedom, and puts those with more on the same scale.
 */
export function addPermutationP(tested: Tested[], fit: Fit, cells: Cell[], random: Random): string[] {
  const terms = tested.filter((one): one is Testable => one.factored !== undefined);
  if (terms.length === 0) return [];
  const units = sum(cells.map(({ values }) => values.length));
  const steps = terms.map(({ effect: { df } }) =>
    fit.cases === undefined ? units + 6 * cells.length + df * df : fit.cases * df,
  );
  const shuffling = 4 * (fit.cases ?? units);
  const count = affordableResamples(shuffling + sum(steps) + TERM_OVERHEAD * terms.length, BUDGET);
  if (count < MIN_DRAWS) return ["Permutation p-values are left out: at this size they would take too long."];

  const draw = fit.cases === undefined ? freedmanLane(terms, fit, cells, random) : signFlips(terms, fit, random);
  const smallest = Array.from({ length: count }, () =>
    Math.min(...draw().map((wald, index) => waldTail(wald, terms[index]?.effect.df ?? 1, fit))),
  );
  for (const { effect } of terms) {
    // The tolerance makes ties count against the effect despite rounding error.
    effect.pPermutation = (1 + smallest.filter((p) => p <= effect.p * (1 + 1e-6)).length) / (count + 1);
  }
  return count < FULL_RESAMPLES
    ? [`At this size, permutation p-values use ${count} draws, not ${FULL_RESAMPLES}.`]
    : [];
}

/** For each term, permutes the residuals of the model without it. One permutation serves all the terms. */
function freedmanLane(terms: Testable[], fit: Fit, cells: Cell[], random: Random): Draw {
  const sizes = Float64Array.from(cells, ({ values }) => values.length);
  const residuals = Float64Array.from(cells.flatMap(({ values }, cell) => values.map((y) => y - at(fit.eta, cell))));
  const origins = Int32Array.from(cells.flatMap(({ values }, cell) => values.map(() => cell)));
  const squares = dot(residuals, residuals);
  const reduced = terms.map(({ term, factored }) => {
    // How far each cell's mean lies from the least-squares fit in which the term's contrasts are 0.
    const weights = cellWeights(term, factored.solve(contrastsOf(term, fit.eta)));
    const shifts = weights.map((weight, cell) => weight * at(fit.variances, cell));
    return {
      term,
      factored,
      shifts,
      total:
        squares +
        dot(
          sizes,
          shifts.map((shift) => shift * shift),
        ),
    };
  });
  const means = new Float64Array(cells.length);

  return () => {
    shuffleTogether(residuals, origins, random);
    return reduced.map(({ term, factored, shifts, total }) => {
      let explained = 0;
      for (let cell = 0, i = 0; cell < sizes.length; cell++) {
        const size = sizes[cell] ?? 0;
        let cellSum = 0;
        for (const end = i + size; i < end; i++) cellSum += (residuals[i] ?? 0) + (shifts[origins[i] ?? 0] ?? 0);
        means[cell] = cellSum / size;
        explained += (cellSum * cellSum) / size;
      }
      const white = factored.whiten(contrastsOf(term, means));
      return quotient(dot(white, white) * squares, total - explained);
    });
  };
}

function shuffleTogether(residuals: Float64Array, origins: Int32Array, random: Random): void {
  for (let i = residuals.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    const residual = residuals[i] ?? 0;
    const origin = origins[i] ?? 0;
    residuals[i] = residuals[j] ?? 0;
    origins[i] = origins[j] ?? 0;
    residuals[j] = residual;
    origins[j] = origin;
  }
}

/** Rows of different cases are not exchangeable; under the null, the sign of a case's contrasts is. */
function signFlips(terms: Testable[], fit: Fit, random: Random): Draw {
  const cases = fit.loadings.length;
  const stretch = Math.sqrt(cases * (cases - 1));
  const prepared = terms.map(({ term, factored }) => {
    const centre = factored.whiten(contrastsOf(term, fit.eta));
    const white = fit.loadings.map((loading) => factored.whiten(contrastsOf(term, loading)));
    const columns = [...centre].map((mean, i) => Float64Array.from(white.map((row) => mean + stretch * at(row, i))));
    return { centre, columns, observed: dot(centre, centre) };
  });
  const signs = new Float64Array(cases);

  return () => {
    for (let i = 0; i < cases; i++) signs[i] = (random() < 0.5 ? -1 : 1) / cases;
    return prepared.map(({ centre, columns, observed }) => {
      // Flips leave the uncentred second moments alone, so T² follows from the flipped mean by Sherman–Morrison.
      let [length, along] = [0, 0];
      for (const [i, column] of columns.entries()) {
        const mean = dot(column, signs);
        length += mean * mean;
        along += mean * (centre[i] ?? 0);
      }
      const share = (length - along ** 2 / (cases - 1 + observed)) / (cases - 1);
      return quotient((cases - 1) * share, 1 - share);
    });
  };
}

function quotient(signal: number, noise: number): number {
  return noise > 0 ? signal / noise : Infinity;
}
