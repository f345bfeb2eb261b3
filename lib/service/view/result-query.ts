import { z } from "zod";
import { advice, quote } from "../../base/phrases.ts";
import { invalid } from "../../base/refusal.ts";
import type { Plan } from "../../experiment/plan.ts";
import { columnText, TEXT_COLUMNS, type TextColumn, type Texts } from "../../experiment/report/texts.ts";

const MOST_NAMES = 100;
const ANY_TEXT = `(${TEXT_COLUMNS.join("|")})`;

const namesSchema = z.array(z.string()).max(MOST_NAMES).default([]);

export const resultQueryShape = {
  cell: namesSchema.describe("Only the cells of these labels"),
  case: namesSchema.describe("Only the cases of these ids"),
  with: z
    .string()
    .regex(new RegExp(`^${ANY_TEXT}(,${ANY_TEXT})*$`), `must be some of ${TEXT_COLUMNS.join(", ")}, between commas`)
    .optional()
    .describe("The texts to add: any of `input`, `output`, `expected` and `reason`, between commas"),
};

export type ResultQuery = { cell: string[]; case: string[]; with?: string; stale: boolean };

export function wantedTexts(query: ResultQuery): Set<TextColumn> {
  return new Set(TEXT_COLUMNS.filter((column) => query.with?.split(",").includes(column)));
}

/** Returns the test of a result's cell and case. A name that the design lacks can only be that of a stale result. */
export function resultSelector(plan: Plan, query: ResultQuery): (result: { cell: string; case?: string }) => boolean {
  for (const noun of query.stale ? [] : (["cell", "case"] as const)) {
    if (query[noun].length === 0) continue;
    const known = noun === "cell" ? plan.cells.map(({ label }) => label) : plan.cases.flatMap(({ id }) => id ?? []);
    const unknown = query[noun].find((name) => !known.includes(name));
    if (unknown === undefined) continue;
    const message = `there is no ${noun} ${quote(unknown)}; ${advice(unknown, known, `${noun}s`)}`;
    throw invalid([{ path: noun, message }]);
  }
  const [cells, cases] = [new Set(query.cell), new Set<string | undefined>(query.case)];
  return (result) => (cells.size === 0 || cells.has(result.cell)) && (cases.size === 0 || cases.has(result.case));
}

/** The CSV's columns of texts, by heading. One is `_input` where a factor or a metric has taken `input`, and so on. */
export function textColumns({ experiment }: Plan, query: ResultQuery): Record<string, (texts: Texts) => string> {
  const taken = Object.keys({ ...experiment.factors, ...experiment.metrics }).map((name) => name.toLowerCase());
  return Object.fromEntries(
    Array.from(wantedTexts(query), (column) => [
      taken.includes(column) ? `_${column}` : column,
      // A reader takes a file with a NUL for binary.
      (texts: Texts) => columnText(texts, column).replaceAll("\0", "\uFFFD"),
    ]),
  );
}
