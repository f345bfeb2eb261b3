import { type Bounds, boundsOf } from "./bounds.ts";
import { type Cell, gatherCells } from "./cells.ts";
import { estimateEffects } from "./effects.ts";
import { LINKS } from "./fit.ts";
import { fitCases } from "./fit-cases.ts";
import { fitReplicates } from "./fit-replicates.ts";
import { testNonInferiority } from "./non-inferiority.ts";
import { addPermutationP } from "./permutation.ts";
import { type AnalysisRequest, checkValues, listed, NotEstimable } from "./request.ts";
import { seededRandom } from "./resampling.ts";
import type { Analysis } from "./schema.ts";
import { summarizeCells } from "./summaries.ts";
import { termsOf } from "./terms.ts";

export { AnalysisError, type AnalysisRequest, type AnalysisRow } from "./request.ts";

// A saturated model has up to one term per cell, and each term reads every cell.
const MAX_MODELLED_CELLS = 2048;

/** Row order never changes the result. Throws `AnalysisError` for a bad request, never for too little data. */
export function analyze(request: AnalysisRequest): Analysis {
  const { metric, family, direction, factors, nonInferiority, seed = 0 } = request;
  checkValues(request);
  const { unit, cells } = gatherCells(request);
  const values = request.rows.map(({ value }) => value);
  const bounds = boundsOf(family, request.bounds, values);
  const compared =
    nonInferiority && testNonInferiority(cells, { ...nonInferiority, direction, unit, bounds }, seededRandom(seed));
  const { effects, notes } = effectsOrCause(request, cells, unit, bounds);
  const summarized = summarizeCells(cells, direction, bounds);
  return {
    metric,
    family,
    direction,
    unit,
    scale: LINKS[family].scale,
    factors: factors.map(({ name, levels }) => ({ name, levels })),
    effects,
    cells: summarized.summaries,
    ...(compared && { nonInferiority: compared.result }),
    notes: [...notes, ...summarized.notes, ...(compared?.notes ?? [])],
  };
}

function effectsOrCause(
  request: AnalysisRequest,
  cells: Cell[],
  unit: Analysis["unit"],
  bounds: Bounds,
): Pick<Analysis, "effects" | "notes"> {
  const { family, factors, seed = 0 } = request;
  try {
    checkEstimable(request.metric, cells);
    const fit = unit === "case" ? fitCases(family, cells) : fitReplicates(family, cells);
    const { tested, notes } = estimateEffects(termsOf(factors), fit, bounds);
    const effects = tested.map(({ effect }) => effect);
    const numbers = effects.flatMap((effect) => [effect, ...(effect.contrasts ?? [])]).flatMap(Object.values);
    if (numbers.some((value) => typeof value === "number" && !Number.isFinite(value))) {
      throw new NotEstimable("the fit did not converge on finite values. Try the gaussian family.");
    }
    if (family === "gaussian") notes.push(...addPermutationP(tested, fit, cells, seededRandom(seed)));
    const fixed = factors.filter(({ levels }) => levels.length === 1).map(({ name }) => name);
    if (fixed.length > 0) notes.push(`No effect is estimated for a factor with only one level: ${listed(fixed)}.`);
    return { effects, notes: [...fit.notes, ...notes] };
  } catch (error) {
    if (!(error instanceof NotEstimable)) throw error;
    return { effects: [], notes: [`No effects are estimated: ${error.message}`] };
  }
}

function checkEstimable(metric: string, cells: Cell[]): void {
  const empty = cells.filter(({ values }) => values.length === 0).map(({ label }) => label);
  if (empty.length === cells.length)
    throw new NotEstimable(`every cell is empty, as no run has a value for ${metric}.`);
  if (cells.length === 1) throw new NotEstimable("there is only one cell. Add a factor with two or more levels.");
  if (empty.length > 0) {
    const which = empty.length === 1 ? `the cell ${listed(empty)} is` : `the cells ${listed(empty)} are`;
    throw new NotEstimable(`${which} empty, and every cell needs a value for ${metric}.`);
  }
  if (cells.length > MAX_MODELLED_CELLS) {
    throw new NotEstimable(`there are ${cells.length} cells, and the model takes at most ${MAX_MODELLED_CELLS}.`);
  }
  const first = cells[0]?.values[0];
  if (cells.every(({ values }) => values.every((value) => value === first))) {
    throw new NotEstimable(`${metric} is constant, at ${first}.`);
  }
}
