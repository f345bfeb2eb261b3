import { type Baseline, baselineOf } from "../../../experiment/stats/baseline.ts";
import type { ExportedRow } from "../../../experiment/stats/baseline-rows.ts";
import { AnalysisError } from "../../../experiment/stats/request.ts";
import { refusal } from "../failure.ts";
import type { ReadFlags } from "./read-flags.ts";
import { readResultsTable } from "./results-table.ts";

export type BaselineFile = { baseline: Baseline; notes: string[]; scripted: boolean };

const TEXTS = ["cell", "case", "replicate", "stale", "scripted", "metRemovedEdge"];

/** Reads one metric of a file that `consort results --csv` wrote, even if a spreadsheet has saved it since. */
export async function readBaseline(file: string, metric: string, flags: ReadFlags = {}): Promise<BaselineFile> {
  let present: string[] = [];
  const table = await readResultsTable(file, flags, (names) => {
    present = [...TEXTS, metric].filter((name) => names.includes(name));
    return present.map((name) => ({ name, purpose: "--baseline", isText: name !== metric }));
  });
  const rows: ExportedRow[] = [];
  for (const name of present) {
    const values = name === metric ? table.numbers(name) : table.texts(name);
    for (const [at, value] of values.entries()) rows[at] = { ...rows[at], [name]: value };
  }
  const scripted = rows.some((row) => /^true$/i.test(String(row.scripted)));
  try {
    return { baseline: baselineOf(present.length > 0 ? rows : [{}], metric), notes: table.notes, scripted };
  } catch (error) {
    throw error instanceof AnalysisError ? refusal(422, `${file}: ${error.message}`) : error;
  }
}
