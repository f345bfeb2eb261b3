import type { Cell } from "./cells.ts";
import { type Fit, LINKS, linkedMeans } from "./fit.ts";
import { NotEstimable } from "./request.ts";
import type { Family } from "./schema.ts";
import { at, mean } from "./vectors.ts";

/** The covariance is that of the cases themselves, which makes every linear contrast a paired t test. */
export function fitCases(family: Family, cells: Cell[]): Fit {
  const seen = new Map<string, number>();
  for (const cell of cells) for (const id of cell.cases.keys()) seen.set(id, (seen.get(id) ?? 0) + 1);
  const complete = [...seen]
    .filter(([, count]) => count === cells.length)
    .map(([id]) => cells.map((cell) => cell.cases.get(id) ?? Number.NaN))
    .sort(byValues);
  const cases = complete.length;
  if (cases < 2) {
    const found = cases === 0 ? "no case has" : "only a single case has";
    throw new NotEstimable(`${found} a value in every cell, and a test across cases needs at least two.`);
  }

  const link = LINKS[family];
  const columns = cells.map((_, cell) => complete.map((values) => at(values, cell)));
  const means = columns.map(mean);
  const eta = linkedMeans(link, means, cells);
  const divisors = means.map((centre) => link.slope(centre) * Math.sqrt(cases * (cases - 1)));
  const loadings = complete.map((_, row) =>
    Float64Array.from(columns.map((column, cell) => (at(column, row) - at(means, cell)) / at(divisors, cell))),
  );
  const notes =
    cases < seen.size
      ? [
          `Effects use the ${cases} of ${seen.size} cases that have a value in every cell; cell means use all they have.`,
        ]
      : [];
  const variances = new Float64Array(cells.length);
  return { link, eta, variances, loadings, residualDf: cases - 1, cases, noiselessP: 2 ** (1 - cases), notes };
}

/** Cases are ordered by their values, so that neither their names nor the order of the rows changes a result. */
function byValues(a: number[], b: number[]): number {
  const first = a.findIndex((value, cell) => value !== b[cell]);
  return first < 0 ? 0 : at(a, first) - at(b, first);
}
