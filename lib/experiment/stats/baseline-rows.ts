import { groupBy } from "../../base/groups.ts";
import { quote } from "../../base/phrases.ts";
import type { Baseline } from "./baseline-schema.ts";
import { AnalysisError } from "./request.ts";
import { unescapeFormula } from "./result-columns.ts";
import { ascending, mean } from "./vectors.ts";

/** A row of a results file, by column. A value may be the file's text, or already parsed. */
export type ExportedRow = Record<string, string | number | boolean | null | undefined>;

type Run = { cell: string; case?: string; replicate: number | string; value: number | null };

/** A case with no value at all is left out, and so is a cell. */
export function baselineOfRuns(metric: string, runs: Run[]): Baseline {
  const unit = runs.some((run) => run.case !== undefined) ? "case" : "replicate";
  const cells = [...groupBy(runs, ({ cell }) => cell)].map(([cell, own]) => {
    const values: [string, number][] = [];
    const missing: [string, number][] = [];
    for (const [id, replicates] of groupBy(own, (run) => run.case ?? String(run.replicate))) {
      const known = replicates.flatMap(({ value }) => value ?? []);
      if (known.length === 0) continue;
      values.push([id, mean(ascending(known))]);
      if (known.length < replicates.length) missing.push([id, 1 - known.length / replicates.length]);
    }
    return { cell, values, ...(missing.length > 0 && { missing }) };
  });
  return { metric, unit, cells: cells.filter(({ values }) => values.length > 0) };
}

function textOf(row: ExportedRow, column: string): string {
  return unescapeFormula(String(row[column] ?? ""));
}

function isSet(row: ExportedRow, column: string): boolean {
  return /^(true|1)$/i.test(textOf(row, column).trim());
}

function numberOf(row: ExportedRow, column: string): number | null {
  const text = textOf(row, column).trim();
  if (text === "") return null;
  if (Number.isFinite(Number(text))) return Number(text);
  throw new AnalysisError(`Column ${quote(column)} must hold numbers, but holds ${quote(text)}`);
}

/** The baseline in the rows of a `consort results --csv` file. Stale rows count only in a file that has no others. */
export function baselineOf(rows: ExportedRow[], metric: string): Baseline {
  const [first] = rows;
  if (!first) throw new AnalysisError("The baseline has no results");
  const absent = ["cell", "replicate", metric].find((column) => !Object.hasOwn(first, column));
  if (absent !== undefined) {
    throw new AnalysisError(`The baseline has no column ${quote(absent)}. Write one with: consort results NAME --csv`);
  }
  const current = rows.filter((row) => !isSet(row, "stale"));
  const counted = current.length > 0 ? current : rows;
  const hasCases = counted.some((row) => textOf(row, "case") !== "");
  const seen = new Set<string>();
  const runs = counted.map((row): Run => {
    const [cell, id, replicate] = [textOf(row, "cell"), textOf(row, "case"), textOf(row, "replicate")];
    const place = `cell ${quote(cell)}${hasCases ? `, case ${quote(id)}` : ""}, replicate ${quote(replicate)}`;
    if (cell === "" || (hasCases && id === "")) throw new AnalysisError(`The baseline has a blank name, in ${place}`);
    const key = JSON.stringify([cell, id, replicate]);
    if (seen.has(key)) throw new AnalysisError(`The baseline has two rows for ${place}. Keep one version's results`);
    seen.add(key);
    const value = isSet(row, "metRemovedEdge") ? null : numberOf(row, metric);
    return { cell, case: hasCases ? id : undefined, replicate, value };
  });
  const baseline = baselineOfRuns(metric, runs);
  if (baseline.cells.length === 0) throw new AnalysisError(`The baseline has no value of ${quote(metric)}`);
  return baseline;
}
