import { groupBy } from "../../base/groups.ts";
import { list, quote } from "../../base/phrases.ts";
import { compareCases, compareReplicates, type Pair, type Test, worstValue } from "./baseline-cell.ts";
import { matchNames } from "./baseline-names.ts";
import type { Baseline, BaselineComparison, CellComparison } from "./baseline-schema.ts";
import { type Bounds, boundsOf, PROPORTION } from "./bounds.ts";
import { USUAL_ALPHA } from "./distributions.ts";
import { AnalysisError } from "./request.ts";
import type { Family } from "./schema.ts";

export { baselineOf } from "./baseline-rows.ts";
export { type Baseline, type BaselineComparison, baselineSchema } from "./baseline-schema.ts";

/** One current result. If it failed, its value is lost, whatever it is: a failure is cheap and quick. */
type ComparedRow = { cell: string; case?: string; value: number | null; failed?: boolean };

export type ComparisonRequest = {
  baseline: Baseline;
  rows: ComparedRow[];
  margin: number;
  direction: "maximize" | "minimize";
  family?: Family;
  bounds?: Bounds;
  /** Two-sided. */
  alpha?: number;
  /** What should have been run. Without it, the rows count as a random sample of the baseline's cases. */
  design?: { cells: string[]; cases?: string[]; replicates: number; isSample?: boolean };
};

type BaselineCell = Baseline["cells"][number];

const NAMES_SHOWN = 5;

/** Undeclared bounds are 0 and 1 if both sides look like a pass rate. */
function boundsFor({ baseline, rows, family = "gaussian", bounds: declared }: ComparisonRequest): Bounds {
  const before = baseline.cells.flatMap(({ values }) => values.map(([, value]) => value));
  const after = rows.flatMap(({ value }) => value ?? []);
  const outside = (bounds: Bounds, values: number[]): number | undefined =>
    values.find((value) => value < bounds.least || value > bounds.most);
  const bounds = boundsOf(family, declared, outside(PROPORTION, before) === undefined ? after : before);
  for (const [side, values] of Object.entries({ "the baseline": before, "a result": after })) {
    const odd = outside(bounds, values);
    if (odd === undefined) continue;
    const range = `${bounds.least} to ${bounds.most}`;
    throw new AnalysisError(`${baseline.metric} is ${odd} in ${side}, which is outside its bounds of ${range}`);
  }
  return bounds;
}

/** Matches our names with the baseline's, notes those that only one side has, and refuses if that is all of them. */
function shared(noun: string, ours: string[], theirs: string[], notes: string[]): Map<string, string> {
  const matches = matchNames(ours, theirs);
  const shown = (names: string[]): string => list(names.toSorted(), NAMES_SHOWN);
  if (matches.size === 0) {
    const sides = `it has ${shown(theirs) || "none"}, and the experiment has ${shown(ours) || "none"}`;
    throw new AnalysisError(`The baseline shares no ${noun} with the experiment: ${sides}`);
  }
  const taken = new Set(matches.values());
  const [added, removed] = [ours.filter((name) => !matches.has(name)), theirs.filter((name) => !taken.has(name))];
  if (added.length > 0) notes.push(`Left out the ${noun}s that have no value in the baseline: ${shown(added)}.`);
  if (removed.length > 0)
    notes.push(`Left out the ${noun}s that are in the baseline but not in this comparison: ${shown(removed)}.`);
  return matches;
}

function distinct(names: string[]): string[] {
  return [...new Set(names)];
}

function valueOrLost({ value, failed }: ComparedRow): number | null {
  return failed ? null : value;
}

function pairsOf(base: BaselineCell, rows: ComparedRow[], ids: Map<string, string>): Pair[] {
  const [means, missing] = [new Map(base.values), new Map(base.missing)];
  if (means.size < base.values.length) throw new AnalysisError(`The baseline repeats a case in ${quote(base.cell)}`);
  const byCase = groupBy(rows, (row) => row.case ?? "");
  return [...ids].flatMap(([id, theirs]) => {
    const [before, values] = [means.get(theirs), (byCase.get(id) ?? []).map(valueOrLost)];
    return before === undefined ? [] : [{ id, before, missing: missing.get(theirs) ?? 0, values }];
  });
}

function lossNotes(cells: CellComparison[], metric: string, test: Test): string[] {
  const lost = cells.reduce((total, cell) => total + cell.lost, 0);
  if (lost === 0) return [];
  const runs = `${lost} ${lost === 1 ? "run" : "runs"} failed or gave no value`;
  return Number.isFinite(worstValue(test))
    ? [`${runs}. Each counts as ${worstValue(test)}, the worst that ${metric} can be.`]
    : [
        `${runs}. ${metric} has no worst value to count instead, so such a cell can't pass. \`bounds\` would give it one.`,
      ];
}

/** Compares each cell that both sides have. The whole passes only if each cell does, so no level is corrected. */
export function compareWithBaseline(request: ComparisonRequest): BaselineComparison {
  const { baseline, rows, margin, direction, design, alpha = USUAL_ALPHA } = request;
  const { metric, unit = "case" } = baseline;
  const hasCases = design ? design.cases !== undefined : rows.some((row) => row.case !== undefined);
  if (hasCases !== (unit === "case")) {
    const [has, lacks] = hasCases ? ["experiment", "baseline"] : ["baseline", "experiment"];
    throw new AnalysisError(`The ${has} has cases, and the ${lacks} has none`);
  }
  const test: Test = { margin, alpha, sign: direction === "maximize" ? 1 : -1, bounds: boundsFor(request) };
  const span = request.bounds ? request.bounds.most - request.bounds.least : Infinity;
  if (margin >= span) {
    throw new AnalysisError(
      `A margin of ${margin} would pass any change, since ${metric} spans only ${span}. Give it in the metric's own units`,
    );
  }
  const notes = alpha < USUAL_ALPHA ? ["The intervals are wider, to allow for the sweep's looks."] : [];
  const byCell = groupBy(rows, ({ cell }) => cell);
  const bases = new Map(baseline.cells.filter(({ values }) => values.length > 0).map((base) => [base.cell, base]));
  const labels = shared("cell", design?.cells ?? [...byCell.keys()].sort(), [...bases.keys()], notes);
  const compared = (design?.cells ?? [...labels.keys()]).flatMap((cell) => {
    const base = bases.get(labels.get(cell) ?? cell);
    return base && labels.has(cell) ? [{ cell, base, own: byCell.get(cell) ?? [] }] : [];
  });
  const theirIds = distinct(compared.flatMap(({ base }) => base.values.map(([id]) => id)));
  const ourIds = design?.cases ?? distinct(rows.flatMap((row) => row.case ?? []));
  const ids = hasCases ? shared("case", ourIds, theirIds, notes) : undefined;

  const isSample = design ? (design.isSample ?? false) : true;
  const lacking = (values: unknown[]): number => Math.max(0, (design?.replicates ?? 1) - values.length);
  const cells = compared.flatMap(({ cell, base, own }): CellComparison[] => {
    if (!ids) {
      const before = base.values.map(([, value]) => value);
      return [{ cell, ...compareReplicates(before, own.map(valueOrLost), { pending: lacking(own), isSample }, test) }];
    }
    const pairs = pairsOf(base, own, ids);
    if (pairs.length < ids.size) {
      notes.push(`In ${cell}, the baseline has a value for only ${pairs.length} of the ${ids.size} cases.`);
    }
    const unseen = design ? 0 : base.values.length - pairs.length;
    const pending = pairs.reduce((total, { values }) => total + lacking(values), unseen);
    const present = pairs.filter(({ values }) => values.length > 0);
    return pairs.length === 0 ? [] : [{ cell, ...compareCases(present, { pending, isSample }, test) }];
  });
  const has = (verdict: CellComparison["verdict"]): boolean => cells.some((cell) => cell.verdict === verdict);
  return {
    metric,
    direction,
    unit,
    margin,
    alpha,
    verdict: has("worse") ? "worse" : has("unclear") ? "unclear" : "no_worse",
    complete: cells.every(({ complete }) => complete),
    cells,
    notes: [...notes, ...lossNotes(cells, metric, test)],
  };
}
