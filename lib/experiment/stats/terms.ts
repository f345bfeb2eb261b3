import type { Factor } from "./request.ts";

/** A main effect or an interaction. Its margins are the combinations of its own factors' levels. */
export type Term = {
  name: string;
  factors: Factor[];
  /** For each cell, the margin it falls in. */
  marginOf: Int32Array;
  margins: number;
  /** One contrast of margins per degree of freedom: the product of each factor's "this level minus the reference". */
  rows: { margin: number; sign: number }[][];
};

/** Every term of the saturated model, lowest order first. A factor with one level is in none. */
export function termsOf(factors: Factor[]): Term[] {
  let subsets: Factor[][] = [[]];
  for (const factor of factors.filter(({ levels }) => levels.length > 1).reverse()) {
    subsets = [...subsets.map((rest) => [factor, ...rest]), ...subsets];
  }
  return subsets
    .filter((subset) => subset.length > 0)
    .sort((a, b) => a.length - b.length)
    .map((subset) => termOf(subset, factors));
}

function termOf(own: Factor[], all: Factor[]): Term {
  let marginOf = new Int32Array(1);
  for (const factor of all) {
    const [coarse, count, inTerm] = [marginOf, factor.levels.length, own.includes(factor)];
    marginOf = new Int32Array(coarse.length * count);
    for (let cell = 0; cell < marginOf.length; cell++) {
      const margin = coarse[Math.floor(cell / count)] ?? 0;
      marginOf[cell] = inTerm ? margin * count + (cell % count) : margin;
    }
  }
  let rows = [[{ margin: 0, sign: 1 }]];
  for (const { levels } of own) {
    rows = rows.flatMap((row) =>
      levels.slice(1).map((_, other) =>
        row.flatMap(({ margin, sign }) => [
          { margin: margin * levels.length, sign: -sign },
          { margin: margin * levels.length + other + 1, sign },
        ]),
      ),
    );
  }
  const margins = own.reduce((product, { levels }) => product * levels.length, 1);
  return { name: own.map(({ name }) => name).join(":"), factors: own, marginOf, margins, rows };
}

export function marginTotals({ marginOf, margins }: Term, byCell: Float64Array): Float64Array {
  const totals = new Float64Array(margins);
  for (let cell = 0; cell < byCell.length; cell++) {
    const margin = marginOf[cell] ?? 0;
    totals[margin] = (totals[margin] ?? 0) + (byCell[cell] ?? 0);
  }
  return totals;
}

/** The term's contrasts of a vector over cells, divided by the number of cells as sum-to-zero coding has it. */
export function contrastsOf(term: Term, byCell: Float64Array): Float64Array {
  const totals = marginTotals(term, byCell);
  const contrasts = new Float64Array(term.rows.length);
  let index = 0;
  for (const row of term.rows) {
    let total = 0;
    for (const { margin, sign } of row) total += sign * (totals[margin] ?? 0);
    contrasts[index++] = total / byCell.length;
  }
  return contrasts;
}

/** The transpose of `contrastsOf`: from a weight on each contrast to the weight on each cell. */
export function cellWeights(term: Term, byContrast: number[]): Float64Array {
  const byMargin = new Float64Array(term.margins);
  for (const [index, row] of term.rows.entries()) {
    for (const { margin, sign } of row) byMargin[margin] = (byMargin[margin] ?? 0) + sign * (byContrast[index] ?? 0);
  }
  const cells = term.marginOf.length;
  return new Float64Array(cells).map((_, cell) => (byMargin[term.marginOf[cell] ?? 0] ?? 0) / cells);
}
