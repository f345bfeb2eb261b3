import { findings, linkCaveat, summary } from "../../../experiment/report/findings.ts";
import { cellsTable, effectsTable, nonInferiorityTable, type Table } from "../../../experiment/report/tables.ts";
import type { Analysis } from "../../../experiment/stats/schema.ts";
import { styled, type Text, table } from "./text.ts";

export function analysisLines(analysis: Analysis): Text[] {
  return [
    [styled("bold", analysis.metric), "  ", styled("dim", summary(analysis))],
    ...titled("Findings", findings(analysis).map(bullet)),
    ...titled("Effects", aligned(effectsTable(analysis))),
    ...titled("Cells", aligned(cellsTable(analysis))),
    ...titled("Non-inferiority", aligned(nonInferiorityTable(analysis))),
    ...titled("Notes", [...analysis.notes, ...linkCaveat(analysis)].map(bullet)),
  ];
}

function bullet(sentence: string): Text {
  return `- ${sentence}`;
}

function aligned({ headings, rows }: Table): Text[] {
  return table(headings, rows);
}

function titled(title: string, lines: Text[]): Text[] {
  return lines.length === 0 ? [] : ["", styled("bold", title), ...lines];
}
