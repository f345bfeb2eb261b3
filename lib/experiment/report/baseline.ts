import type { BaselineComparison, CaseChange, CellComparison, Verdict } from "../stats/baseline-schema.ts";
import { counted, estimate, figure, interval } from "./numbers.ts";
import type { Table } from "./tables.ts";

// A comparison with a baseline in words and tables, the same wherever it is shown.

const VERDICTS: Record<Verdict, string> = { no_worse: "no worse", worse: "worse", unclear: "unclear" };

type Outcome = Pick<CellComparison, "verdict" | "complete">;

/** `allowUnclear` excuses too few cases, but not missing results: otherwise losing them would be a way to pass. */
export function passes({ verdict, complete }: Outcome, allowUnclear: boolean): boolean {
  return verdict === "no_worse" || (verdict === "unclear" && complete && allowUnclear);
}

export function verdictName({ verdict, complete }: Outcome): string {
  return verdict === "unclear" && !complete ? "incomplete" : VERDICTS[verdict];
}

function signed(cell: CellComparison): string {
  return `${(cell.difference ?? 0) > 0 ? "+" : ""}${estimate(cell.difference, cell)}`;
}

/** As `Correct fell from 0.75 to 0.53 on 200 cases: -0.22 (95% interval -0.28 to -0.16).` */
export function movement({ metric, unit }: BaselineComparison, cell: CellComparison): string {
  const { before, after, difference, n, worseCount, betterCount } = cell;
  if (difference === null) return `${metric} has no value to compare.`;
  const [from, to] = [estimate(before, cell), estimate(after, cell)];
  const change = from === to ? `stayed at ${to}` : `${difference < 0 ? "fell" : "rose"} from ${from} to ${to}`;
  const range = cell.low === null || cell.high === null ? "too few for an interval" : `95% interval ${interval(cell)}`;
  const cases = unit === "case" ? ` ${counted(worseCount, "case")} got worse, and ${betterCount} better.` : "";
  return `${metric} ${change} on ${counted(n, unit)}: ${signed(cell)} (${range}).${cases}`;
}

/** Why the cell has its verdict, and what would settle an unclear one. */
export function reasonFor({ margin, unit }: BaselineComparison, cell: CellComparison): string {
  const within = `within the margin of ${figure(margin)}`;
  if (cell.verdict === "worse") return `It is worse than the baseline, and not shown to be ${within}.`;
  if (cell.verdict === "no_worse") {
    const isUnharmed = unit === "case" && cell.worseCount === 0 && cell.pending === 0;
    return isUnharmed ? "No case got worse." : `Any loss is ${within}.`;
  }
  if (!cell.complete) {
    const lack =
      cell.pending > 0
        ? `${counted(cell.pending, "run")} still pending`
        : `${counted(cell.lost, "run")} without a value`;
    return `It can't pass with ${lack}.`;
  }
  const needed = cell.needed === null ? "" : ` About ${counted(cell.needed, unit)} would settle it.`;
  return `It is shown neither to be worse nor to be ${within}.${needed}`;
}

export type ChangeList = { title: string; table: Table; hidden: number };

/** The cases that got worse, and then better, with at most `most` of each. An empty list is left out. */
export function changeLists(cell: CellComparison, most: number): ChangeList[] {
  const listOf = (way: string, changes: CaseChange[], total: number): ChangeList => {
    const rows = changes.slice(0, most).map((change) => [change.case, figure(change.before), figure(change.after)]);
    const table = { headings: ["Case", "Before", "After"], rows, labels: 1 };
    return { title: `${counted(total, "case")} got ${way}`, table, hidden: total - rows.length };
  };
  const lists = [listOf("worse", cell.worse, cell.worseCount), listOf("better", cell.better, cell.betterCount)];
  return lists.filter(({ table }) => table.rows.length > 0);
}

export function verdictTable({ cells, unit }: BaselineComparison): Table {
  const rows = cells.map((cell) => [
    cell.cell,
    verdictName(cell),
    String(cell.n),
    estimate(cell.before, cell),
    estimate(cell.after, cell),
    signed(cell),
    interval(cell),
  ]);
  const size = unit === "case" ? "Cases" : "Replicates";
  return { headings: ["Cell", "Verdict", size, "Before", "After", "Difference", "95% interval"], rows, labels: 2 };
}

/** The verdict on the whole, for the top of a page. */
export function verdictSentence(comparison: BaselineComparison): string {
  const { verdict, complete, cells, margin } = comparison;
  const whole =
    cells.length === 1 ? "" : ` in ${cells.filter((cell) => cell.verdict === verdict).length} of ${cells.length} cells`;
  const allowed = `, with a margin of ${figure(margin)}.`;
  if (verdict === "worse") return `Worse than the baseline${whole}${allowed}`;
  if (verdict === "no_worse") return `No worse than the baseline${allowed}`;
  return `${complete ? "Unclear" : "Incomplete"} against the baseline${whole}${allowed}`;
}

const MOST_EXPLAINED = 10;

/** What moved in each cell that doesn't pass or has a changed case, those that don't pass first, and then the notes. */
export function comparisonSentences(comparison: BaselineComparison): string[] {
  const { cells, notes } = comparison;
  const moved = [
    ...cells.filter(({ verdict }) => verdict !== "no_worse"),
    ...cells.filter(({ verdict, worseCount, betterCount }) => verdict === "no_worse" && worseCount + betterCount > 0),
  ];
  const isCut = cells.some((cell) => cell.worse.length + cell.better.length < cell.worseCount + cell.betterCount);
  return [
    ...moved
      .slice(0, MOST_EXPLAINED)
      .map((cell) => `${cell.cell}: ${movement(comparison, cell)} ${reasonFor(comparison, cell)}`),
    ...notes,
    ...(isCut ? ["So many cases changed that only the largest changes are marked."] : []),
  ];
}
