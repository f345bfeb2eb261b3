import { own } from "../../base/json.ts";
import { ascending, mean } from "../stats/vectors.ts";
import { dollars, figure } from "./numbers.ts";

// One metric by case and cell, for the report and the console. A square is one case in one cell.

export type GridResult = {
  cell: string;
  case?: string;
  replicate: number;
  /** Empty if it was measured elsewhere. */
  runId: string;
  status: string;
  metrics: Record<string, number | null>;
  metRemovedEdge: boolean;
  external?: boolean;
};

type Change = { case: string; before: number };

export type GridRequest<Result> = {
  metric: string;
  direction: "maximize" | "minimize";
  cells: string[];
  results: Result[];
  /** What a comparison with a baseline found. */
  changes?: { cell: string; worse: Change[]; better: Change[] }[];
};

export type Square<Result = GridResult> = {
  results: Result[];
  /** Of the replicates that the analysis counts. */
  mean: number | null;
  /** From 0 at the worst mean in the grid to 1 at the best. Null without a mean, or if all are the same. */
  merit: number | null;
  failed: number;
  change?: { to: "worse" | "better"; before: number };
};

/** `squares` has a place for each cell, which is empty until it has a result. */
export type GridRow<Result = GridResult> = { id: string; squares: (Square<Result> | undefined)[] };

const { compare } = new Intl.Collator("en", { numeric: true });

/** A row for each case that has a result, in the order of their ids. */
export function gridOf<Result extends GridResult>(request: GridRequest<Result>): GridRow<Result>[] {
  const { metric, direction, cells, results, changes = [] } = request;
  const places = new Map(cells.map((label, at) => [label, at]));
  const rows = new Map<string, GridRow<Result>>();
  for (const result of results) {
    const [id, at] = [result.case, places.get(result.cell)];
    if (id === undefined || at === undefined) continue;
    const row = rows.get(id) ?? { id, squares: cells.map(() => undefined) };
    rows.set(id, row);
    row.squares[at] ??= { results: [], mean: null, merit: null, failed: 0 };
    row.squares[at].results.push(result);
  }
  const squares = [...rows.values()].flatMap(squaresOf);
  for (const square of squares) {
    const values = square.results.flatMap((each) => (each.metRemovedEdge ? [] : (own(each.metrics, metric) ?? [])));
    square.mean = values.length > 0 ? mean(ascending(values)) : null;
    square.failed = square.results.filter(({ status }) => status === "failed").length;
  }
  const [least, most] = rangeOf(squares.flatMap((square) => square.mean ?? []));
  for (const square of least < most ? squares : []) {
    const share = square.mean === null ? null : (square.mean - least) / (most - least);
    square.merit = share === null || direction === "maximize" ? share : 1 - share;
  }
  for (const change of changes) {
    for (const to of ["worse", "better"] as const) {
      for (const { case: id, before } of change[to]) {
        const square = rows.get(id)?.squares[places.get(change.cell) ?? -1];
        if (square) square.change = { to, before };
      }
    }
  }
  return [...rows.values()].sort((a, b) => compare(a.id, b.id));
}

/** Values that are all 0 or all 1 are taken for a pass or a fail, so that they still have a worst and a best. */
function rangeOf(values: number[]): [least: number, most: number] {
  const sorted = ascending(values);
  const [least = 0, most = 0] = [sorted[0], sorted.at(-1)];
  return least === most && (least === 0 || least === 1) ? [0, 1] : [least, most];
}

function squaresOf<Result>({ squares }: GridRow<Result>): Square<Result>[] {
  return squares.filter((square) => square !== undefined);
}

function meritsOf(row: GridRow): number[] {
  return squaresOf(row).flatMap(({ merit }) => merit ?? []);
}

function spreadOf(row: GridRow): number {
  const merits = meritsOf(row);
  return merits.length > 1 ? Math.max(...merits) - Math.min(...merits) : 0;
}

function countOf(row: GridRow, isCounted: (square: Square) => boolean): number {
  return squaresOf(row).filter(isCounted).length;
}

/** Two means of the same value can differ by this much through rounding. */
const ROUNDING = 1e-9;

export type GridFilter = { key: string; label: string; keeps(row: GridRow): boolean };

const some =
  (isKept: (square: Square) => boolean): GridFilter["keeps"] =>
  (row) =>
    countOf(row, isKept) > 0;

const FILTERS: GridFilter[] = [
  { key: "worse", label: "Got worse", keeps: some(({ change }) => change?.to === "worse") },
  { key: "better", label: "Got better", keeps: some(({ change }) => change?.to === "better") },
  { key: "disagree", label: "Cells disagree", keeps: (row) => spreadOf(row) > ROUNDING },
  { key: "short", label: "Below the best", keeps: some(({ merit }) => (merit ?? 1) < 1 - ROUNDING) },
  { key: "failed", label: "A run failed", keeps: some(({ failed }) => failed > 0) },
  { key: "missing", label: "A value is missing", keeps: some((square) => square.mean === null) },
];

/** The filters that keep any row, each with its count in its label. The first keeps all. */
export function filtersOf(rows: GridRow[]): GridFilter[] {
  return [{ key: "all", label: "All cases", keeps: () => true }, ...FILTERS].flatMap((filter) => {
    const { length } = rows.filter(filter.keeps);
    return length > 0 ? [{ ...filter, label: `${filter.label} (${length.toLocaleString("en-US")})` }] : [];
  });
}

/** The lowest rank comes first. */
export type GridOrder = { key: string; label: string; rank(row: GridRow): number };

/** A square with a failed run and no value ranks below the worst value, and one with no result above the best. */
function rankOf(square: Square | undefined): number {
  return square?.merit ?? (square?.failed ? -1 : square?.mean === null ? 1.5 : square ? 1 : 2);
}

function meanRank(row: GridRow): number {
  return mean(squaresOf(row).map(rankOf));
}

/** The first puts what most needs a look at the top. */
export function ordersOf(rows: GridRow[], cells: string[]): GridOrder[] {
  const worsened = (row: GridRow): number => countOf(row, ({ change }) => change?.to === "worse");
  const byCell = cells.map(
    (cell, at): GridOrder => ({ key: `cell-${at}`, label: `Worst in ${cell}`, rank: (row) => rankOf(row.squares[at]) }),
  );
  return [
    ...(rows.some(worsened)
      ? [{ key: "worse", label: "Regressions first", rank: (row: GridRow) => -worsened(row) }]
      : []),
    { key: "worst", label: "Worst first", rank: meanRank },
    { key: "best", label: "Best first", rank: (row) => mean(squaresOf(row).map(({ merit }) => -(merit ?? -1))) },
    { key: "case", label: "By case", rank: () => 0 },
    ...(cells.length > 1
      ? [{ key: "spread", label: "Most disagreement", rank: (row: GridRow) => -spreadOf(row) }]
      : []),
    ...(cells.length > 1 ? byCell : []),
  ];
}

/** Ties keep the order that they had. */
export function inOrder<Row extends GridRow>(rows: Row[], { rank }: Pick<GridOrder, "rank">): Row[] {
  const ranked = rows.map((row) => ({ row, at: rank(row) }));
  return ranked.sort((a, b) => a.at - b.at).map(({ row }) => row);
}

export function valueText(metric: string, value: number | null): string {
  return (metric === "costUsd" ? dollars : figure)(value);
}

export const GRID_LEGEND =
  "Each square is the mean of a case's replicates in one cell, and is green near the best mean and red near the " +
  "worst. ✕ marks a failed run, and * a result that was measured elsewhere.";

export const CHANGE_LEGEND = "▼ is worse than the baseline, and ▲ better.";

/** How a square looks. Its `description` says the marks in words. */
export function faceOf(metric: string, square: Square): { text: string; description: string; tone: string } {
  const { merit, failed, change, results } = square;
  const marks: [sign: string, words: string][] = [];
  if (change) marks.push([change.to === "worse" ? "▼" : "▲", `${change.to} than ${valueText(metric, change.before)}`]);
  if (failed > 0) marks.push(["✕", `${failed} failed`]);
  if (results.some(({ external }) => external)) marks.push(["*", "measured elsewhere"]);
  const value = valueText(metric, square.mean);
  return {
    text: [value, ...marks.map(([sign]) => sign)].join(" "),
    description: [square.mean === null ? "no value" : value, ...marks.map(([, words]) => words)].join(", "),
    tone: merit === null ? "plain" : merit > 2 / 3 ? "good" : merit < 1 / 3 ? "bad" : "warn",
  };
}
