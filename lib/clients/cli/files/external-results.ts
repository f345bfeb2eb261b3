import { z } from "zod";
import { advice, quote } from "../../../base/phrases.ts";
import { unescapeFormula } from "../../../experiment/stats/result-columns.ts";
import type { Schemas } from "../../client/index.ts";
import type { Pairs } from "../arguments.ts";
import { refusal, usageFailure } from "../failure.ts";
import type { ReadFlags } from "./read-flags.ts";
import { readResultsTable } from "./results-table.ts";

type Given = Schemas["ExternalResults"]["results"][number];

const statusSchema = z.enum(["completed", "limit_reached", "failed"]);

/** Reads the columns that are named as the design's factors and metrics, unless `column` says where they are. */
export async function readExternalResults(
  file: string,
  design: Schemas["Design"],
  { column: renamed = new Map(), ...flags }: ReadFlags & { column?: Pairs },
): Promise<{ results: Given[]; metrics: string[]; notes: string[] }> {
  const factors = design.factors.map(({ name }) => name);
  const required = [...factors, ...(design.cases === null ? [] : ["case"])];
  const known = [...required, "replicate", "status", ...design.metrics];
  const unknown = [...renamed.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw usageFailure(`--column: ${design.name} has no ${quote(unknown)}; ${advice(unknown, known, "names")}`);
  }
  const columnOf = (name: string): string => (renamed.get(name) ?? name).normalize();
  let present: string[] = [];
  const table = await readResultsTable(file, flags, (names) => {
    present = known.filter((name) => required.includes(name) || renamed.has(name) || names.includes(name));
    const isText = (name: string): boolean => required.includes(name) || name === "status";
    return present.map((name) => ({ name: columnOf(name), purpose: `--column ${name}=…`, isText: isText(name) }));
  });
  const metrics = design.metrics.filter((name) => present.includes(name));
  if (metrics.length === 0) {
    throw refusal(422, `No column is named as a metric. Say where one is, as in --column ${design.primaryMetric}=NAME`);
  }

  const texts = new Map([...required, "status"].map((name) => [name, table.texts(columnOf(name))]));
  const textOf = (name: string, row: number): string => {
    const text = texts.get(name)?.[row] ?? null;
    if (text === null) throw refusal(422, `Column ${quote(columnOf(name))} is empty in some rows`);
    return unescapeFormula(text);
  };
  const values = metrics.map((name) => ({ name, column: table.numbers(columnOf(name)) }));
  const numberOf = replicateNumberer(present.includes("replicate") ? table.numbers(columnOf("replicate")) : undefined);
  const results = (values[0]?.column ?? []).map((_, row): Given => {
    const levels = Object.fromEntries(factors.map((name) => [name, textOf(name, row)]));
    const id = design.cases === null ? undefined : textOf("case", row);
    const status = statusSchema.safeParse(present.includes("status") ? textOf("status", row) : "completed").data;
    if (!status) throw refusal(422, `Column ${quote(columnOf("status"))} may hold ${statusSchema.options.join(", ")}`);
    const replicate = numberOf(row, JSON.stringify(id === undefined ? levels : { ...levels, case: id }));
    const measured = Object.fromEntries(values.map(({ name, column }) => [name, column[row] ?? null]));
    return { levels, case: id, replicate, status, metrics: measured };
  });
  return { results, metrics, notes: table.notes };
}

/** Replicates count from 1, so a file's that count from 0 are moved up. Without any, each cell and case counts its own. */
function replicateNumberer(given: (number | null)[] | undefined): (row: number, group: string) => number {
  const offset = given?.includes(0) ? 1 : 0;
  const taken = new Map<string, Set<number>>();
  return (row, group) => {
    const numbers = taken.get(group) ?? new Set();
    const number = given ? (given[row] ?? Number.NaN) + offset : numbers.size + 1;
    if (!Number.isInteger(number) || number < 1) throw refusal(422, "Each replicate must be a whole number from 0 up");
    if (numbers.has(number)) throw refusal(422, `Replicate ${number - offset} is there twice for ${group}`);
    taken.set(group, numbers.add(number));
    return number;
  };
}
