import { criticalValue } from "./distributions.ts";
import { AnalysisError, type AnalysisRequest, type AnalysisRow, type Factor, listed } from "./request.ts";
import type { Analysis, CellSummary } from "./schema.ts";
import { deviations, mean } from "./vectors.ts";

const MAX_CELLS = 100_000;

export type Cell = {
  label: string;
  levels: Record<string, string>;
  rows: AnalysisRow[];
  /** One for each unit: a replicate's value, or the mean of a case's replicates. */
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
    if (unit === "case") cell.cases = caseMeans(cell.rows);
    cell.values = unit === "case" ? [...cell.cases.values()] : cell.rows.flatMap(({ value }) => value ?? []);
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

function caseMeans(rows: AnalysisRow[]): Map<string, number> {
  const groups = new Map<string, number[]>();
  for (const { case: id, value } of rows) {
    if (id === undefined || value === null) continue;
    const group = groups.get(id);
    if (group) group.push(value);
    else groups.set(id, [value]);
  }
  return new Map([...groups].map(([id, values]) => [id, mean(values)]));
}

export function summarizeCells(cells: Cell[], direction: Analysis["direction"]): CellSummary[] {
  const summaries = cells.map(summarize);
  const sign = direction === "maximize" ? 1 : -1;
  const cheapestFirst = summaries
    .flatMap((cell) =>
      cell.mean === null || cell.costUsd === null ? [] : [{ cell, cost: cell.costUsd, quality: sign * cell.mean }],
    )
    .sort((a, b) => a.cost - b.cost || b.quality - a.quality);
  let best = { cost: Number.NaN, quality: -Infinity };
  for (const point of cheapestFirst) {
    if (point.quality > best.quality) best = point;
    point.cell.frontier = point.quality === best.quality && point.cost === best.cost;
  }
  return summaries;
}

function summarize({ label, levels, rows, values }: Cell): CellSummary {
  const n = values.length;
  const failed = rows.filter((row) => row.failed).length;
  const centre = mean(values);
  const reach = n > 1 ? criticalValue(n - 1) * Math.sqrt(deviations(values, 2) / (n - 1) / n) : null;
  return {
    label,
    levels,
    n,
    failed,
    missing: rows.filter((row) => !row.failed && row.value === null).length,
    failureRate: rows.length > 0 ? failed / rows.length : null,
    mean: n > 0 ? centre : null,
    low: reach === null ? null : centre - reach,
    high: reach === null ? null : centre + reach,
    costUsd: meanCost(rows),
    frontier: false,
  };
}

/** A run that failed before its first call costs 0 even on an unpriced model, and must not make its cell look free. */
function meanCost(rows: AnalysisRow[]): number | null {
  const priced = rows.filter((row) => Number.isFinite(row.costUsd));
  if (priced.length === 0 || rows.some((row) => !row.failed && !Number.isFinite(row.costUsd))) return null;
  return mean(priced.map((row) => row.costUsd ?? 0));
}
