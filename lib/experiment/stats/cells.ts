import { AnalysisError, type AnalysisRequest, type AnalysisRow, type Factor, listed } from "./request.ts";
import type { Analysis } from "./schema.ts";
import { ascending, mean } from "./vectors.ts";

const MAX_CELLS = 100_000;

export type Cell = {
  label: string;
  levels: Record<string, string>;
  rows: AnalysisRow[];
  /** One for each unit, in ascending order: a replicate's value, or the mean of a case's replicates. */
  values: number[];
  /** The same values by case; empty without cases. */
  cases: Map<string, number>;
};

/** The full cross product, with the last factor varying fastest. */
export function gatherCells(request: AnalysisRequest): { unit: Analysis["unit"]; cells: Cell[] } {
  const { factors, rows } = request;
  checkFactors(factors);
  const locate = locator(factors);
  const given = new Map(request.cells?.map(({ label, levels }) => [locate(levels, `Cell ${label}`), label]));
  const taken = new Set(given.values());
  const cells = crossProduct(factors).map((pairs, index): Cell => {
    const label = given.get(index) ?? freshLabel(pairs, taken);
    return { label, levels: Object.fromEntries(pairs), rows: [], values: [], cases: new Map() };
  });

  const unit = rows.some((row) => row.case !== undefined) ? "case" : "replicate";
  for (const [index, row] of rows.entries()) {
    if (unit === "case" && row.case === undefined) {
      throw new AnalysisError(`Row ${index + 1} names no case, though others do; give every row a case, or none`);
    }
    cells[locate(row.levels, `Row ${index + 1}`)]?.rows.push(row);
  }
  for (const cell of cells) {
    cell.cases = caseMeans(cell.rows, ({ value }) => value);
    cell.values = unit === "case" ? ascending([...cell.cases.values()]) : unitValues(cell.rows, ({ value }) => value);
  }
  return { unit, cells };
}

function checkFactors(factors: Factor[]): void {
  const names = new Set<string>();
  for (const { name, levels } of factors) {
    if (names.has(name)) throw new AnalysisError(`The factor ${name} is named twice`);
    if (levels.length === 0) throw new AnalysisError(`The factor ${name} has no levels`);
    if (new Set(levels).size < levels.length) throw new AnalysisError(`The factor ${name} lists a level twice`);
    names.add(name);
  }
  const count = factors.reduce((product, { levels }) => product * levels.length, 1);
  if (count > MAX_CELLS) {
    throw new AnalysisError(
      `The factors make ${count} cells, and the limit is ${MAX_CELLS}; use fewer factors or levels`,
    );
  }
}

function locator(factors: Factor[]): (levels: Record<string, string>, where: string) => number {
  const axes = factors.map((factor) => ({ ...factor, places: new Map(factor.levels.map((level, i) => [level, i])) }));
  return (chosen, where) => {
    let index = 0;
    for (const { name, levels, places } of axes) {
      const level = chosen[name];
      const place = level === undefined ? undefined : places.get(level);
      if (place === undefined) {
        const found = level === undefined ? "no level" : `the level "${level}"`;
        throw new AnalysisError(`${where} has ${found} for ${name}, whose levels are ${listed(levels)}`);
      }
      index = index * levels.length + place;
    }
    return index;
  };
}

type Pair = [factor: string, level: string];

function crossProduct(factors: Factor[]): Pair[][] {
  let product: Pair[][] = [[]];
  for (const { name, levels } of factors) {
    product = product.flatMap((pairs) => levels.map((level): Pair[] => [...pairs, [name, level]]));
  }
  return product;
}

function freshLabel(pairs: Pair[], taken: Set<string>): string {
  const sorted = pairs.toSorted(([a], [b]) => (a < b ? -1 : 1));
  const plain = sorted.map((pair) => pair.join("_")).join("__") || "all";
  let label = plain;
  for (let copy = 2; taken.has(label); copy++) label = `${plain}-${copy}`;
  taken.add(label);
  return label;
}

type Measure = (row: AnalysisRow) => number | null;

/** One value for each replicate that has one, or for each case. */
export function unitValues(rows: AnalysisRow[], measure: Measure): number[] {
  const hasCases = rows[0]?.case !== undefined;
  return ascending(hasCases ? [...caseMeans(rows, measure).values()] : rows.flatMap((row) => measure(row) ?? []));
}

function caseMeans(rows: AnalysisRow[], measure: Measure): Map<string, number> {
  const groups = new Map<string, number[]>();
  for (const row of rows) {
    const value = measure(row);
    if (row.case === undefined || value === null) continue;
    const group = groups.get(row.case);
    if (group) group.push(value);
    else groups.set(row.case, [value]);
  }
  return new Map([...groups].map(([id, values]) => [id, mean(ascending(values))]));
}
