import { changeLists, movement, reasonFor, verdictTable } from "../../../experiment/report/baseline.ts";
import type { Table } from "../../../experiment/report/tables.ts";
import { type GateOutcome, headline, oneLine } from "./outcome.ts";

/** Over all cells, so that the page fits in a pull request's comment. */
const CASES_SHOWN = 400;

/** Escapes what would make markup, a link or a table's border. */
function text(line: string): string {
  return oneLine(line).replace(/[\\`*_[\]<>|~&$#@]|:(?=\S)|(?<=www)\./gi, "\\$&");
}

function tableOf({ headings, rows, labels }: Table): string {
  const alignments = headings.map((_, at) => (at < labels ? "---" : "---:"));
  const lines = [headings, alignments, ...rows.map((row) => row.map(text))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function markdownSummary(outcome: GateOutcome): string {
  const { comparison } = outcome;
  const most = Math.ceil(CASES_SHOWN / 2 / comparison.cells.length);
  const cells = comparison.cells.flatMap((cell) => [
    `### ${text(cell.cell)}`,
    text(`${movement(comparison, cell)} ${reasonFor(comparison, cell)}`),
    ...changeLists(cell, most).flatMap(({ title, table, hidden }) => [
      `**${title}**${hidden > 0 ? `, of which ${table.rows.length} are shown` : ""}`,
      tableOf(table),
    ]),
  ]);
  const notes = comparison.notes.map((note) => `> ${text(note)}`);
  return `${[`## ${text(headline(outcome))}`, tableOf(verdictTable(comparison)), ...notes, ...cells].join("\n\n")}\n`;
}
