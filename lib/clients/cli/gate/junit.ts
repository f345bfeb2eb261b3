import { escapeUTF8 } from "entities/escape";
import { movement, passes, reasonFor, verdictName } from "../../../experiment/report/baseline.ts";
import type { CellComparison } from "../../../experiment/stats/baseline-schema.ts";
import { render } from "../text/text.ts";
import { caseLines } from "./lines.ts";
import { type GateOutcome, oneLine } from "./outcome.ts";

function text(line: string): string {
  return escapeUTF8(oneLine(line));
}

function testCase({ experiment, comparison, allowUnclear }: GateOutcome, cell: CellComparison): string {
  const finding = [movement(comparison, cell), reasonFor(comparison, cell)];
  const lines = [...finding, ...caseLines(cell, Infinity).map((line) => render(line)), "", ...comparison.notes];
  const detail = lines.map(text).join("\n").trimEnd();
  const body = passes(cell, allowUnclear)
    ? `<system-out>${detail}</system-out>`
    : `<failure type="${verdictName(cell)}" message="${text(finding.join(" "))}">${detail}</failure>`;
  return `    <testcase classname="${text(experiment)}" name="${text(cell.cell)}">\n      ${body}\n    </testcase>`;
}

/** One test for each cell. A case is no test of its own, since noise alone makes some worse in a change that passes. */
export function junitReport(outcome: GateOutcome): string {
  const { experiment, comparison, allowUnclear } = outcome;
  const failures = comparison.cells.filter((cell) => !passes(cell, allowUnclear)).length;
  const counts = `tests="${comparison.cells.length}" failures="${failures}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite name="${text(experiment)}" ${counts}>`,
    ...comparison.cells.map((cell) => testCase(outcome, cell)),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
