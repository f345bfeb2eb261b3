import { changeLists, movement, passes, reasonFor, verdictName } from "../../../experiment/report/baseline.ts";
import type { BaselineComparison, CellComparison } from "../../../experiment/stats/baseline-schema.ts";
import { styled, type Text, table } from "../text/text.ts";
import { type GateOutcome, headline, oneLine } from "./outcome.ts";

const CASES_SHOWN = 50;
const CASES_SHOWN_AFTER_EDIT = 10;

export function caseLines(cell: CellComparison, most: number): Text[] {
  return changeLists(cell, most).flatMap(({ title, table: { headings, rows }, hidden }) => [
    "",
    title,
    ...table(
      headings,
      rows.map((row) => row.map(oneLine)),
    ),
    ...(hidden > 0 ? [`… and ${hidden} more`] : []),
  ]);
}

function noteLines({ notes }: BaselineComparison): Text[] {
  return notes.length === 0 ? [] : ["", ...notes.map((note) => `- ${oneLine(note)}`)];
}

export function gateLines(outcome: GateOutcome): Text[] {
  const { comparison, allowUnclear } = outcome;
  const colour = (result: CellComparison | BaselineComparison): "red" | "yellow" | "green" =>
    result.verdict === "no_worse" ? "green" : passes(result, allowUnclear) ? "yellow" : "red";
  const cells = comparison.cells.flatMap((cell) => [
    "",
    [styled("bold", `${oneLine(cell.cell)} against the baseline: `), styled(colour(cell), verdictName(cell))],
    movement(comparison, cell),
    reasonFor(comparison, cell),
    ...caseLines(cell, CASES_SHOWN),
  ]);
  return [...cells, ...noteLines(comparison), "", styled(colour(comparison), headline(outcome))];
}

/** With no margin there is no verdict, only what moved. */
export function movementLines(comparison: BaselineComparison): Text[] {
  const cells = comparison.cells.flatMap((cell) => {
    const ids = cell.worse.slice(0, CASES_SHOWN_AFTER_EDIT).map((change) => oneLine(change.case));
    const more = cell.worseCount > ids.length ? ` and ${cell.worseCount - ids.length} more` : "";
    const worse = ids.length > 0 ? [`  Worse: ${ids.join(", ")}${more}`] : [];
    return [`- ${oneLine(cell.cell)}: ${movement(comparison, cell)}`, ...worse];
  });
  const losses = comparison.cells.some(({ lost }) => lost > 0) ? noteLines(comparison) : [];
  return ["", styled("bold", "Since the results that went stale"), ...cells, ...losses];
}
