import { tmpdir } from "node:os";
import { type ReadOptions, readOptionsSchema } from "../../dataset/options.ts";
import { DataError } from "../../duckdb/files.ts";
import { readTable } from "../../duckdb/read/index.ts";
import { requireColumn } from "../../duckdb/read/names.ts";
import { readColumns } from "../../duckdb/rows.ts";
import { withScratch } from "../../duckdb/scratch.ts";
import type { Scalar } from "../../duckdb/values.ts";
import { quote } from "../../protocol/phrases.ts";
import { parseWith } from "../../protocol/problem.ts";
import { invalid, refusal } from "../failure.ts";
import { traceToFlag } from "./dataset.ts";
import type { ReadFlags } from "./read-flags.ts";
import { describeFile } from "./upload.ts";

export type ResultColumns = { factors: string[]; metric: string; case?: string; cost?: string };
export type ResultRow = { levels: Record<string, string>; case?: string; value: number | null; costUsd: number | null };

/** Reads a table as a dataset would be read. The rows come in a fixed order, but not the file's. */
export async function readResults(
  file: string,
  wanted: ResultColumns,
  flags: ReadFlags,
): Promise<{ rows: ResultRow[]; notes: string[] }> {
  const { name: fileName } = await describeFile(file);
  const flagOf = new Map(wanted.factors.map((name) => [name, "--factors"]));
  if (wanted.case !== undefined) flagOf.set(wanted.case, "--case");
  const options = optionsOf(flags, [...flagOf.keys()]);
  flagOf.set(wanted.metric, "--metric");
  if (wanted.cost !== undefined) flagOf.set(wanted.cost, "--cost");

  try {
    return await withScratch(tmpdir(), async (outDir) => {
      const { table, choices } = await readTable({ file, fileName, options, roles: {}, outDir });
      const names = table.columns.map(({ name }) => name);
      for (const [name, flag] of flagOf) requireColumn(name, names, flag);
      const used = table.columns.filter(({ name }) => flagOf.has(name));
      const unused = names.filter((name) => !flagOf.has(name));
      return {
        rows: rowsOf(await readColumns(table.train, used, outDir), wanted),
        notes: choices.notes.filter((note) => !unused.some((name) => note.startsWith(`Column ${quote(name)}`))),
      };
    });
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    // The reader knows the text columns only as ones that were given a type.
    const blame = (message: string, [name, flag]: [string, string]): string =>
      message.replace(`${quote(name)} for --type`, () => `${quote(name)} for ${flag}`);
    throw refusal(422, [...flagOf].reduce(blame, error.message));
  }
}

/** Levels and cases are names, so `01` and `1` stay two. */
function optionsOf(flags: ReadFlags, textColumns: string[]): ReadOptions {
  const { format, encoding, delimiter, decimal, dateOrder, skip, nullValue: nullValues, type = [] } = flags;
  const types = Object.fromEntries([...type, ...textColumns.map((name) => [name, "string"])]);
  const given = { format, encoding, delimiter, decimal, dateOrder, skip, nullValues, types };
  const options = parseWith(readOptionsSchema, given);
  if (!options.ok) throw invalid(options.problems.map(traceToFlag));
  return options.value;
}

function rowsOf(columns: Map<string, Scalar[]>, wanted: ResultColumns): ResultRow[] {
  const textOf = (name: string, row: number): string => {
    const value = columns.get(name)?.[row] ?? null;
    if (value !== null) return String(value);
    throw new DataError(`Column ${quote(name)} is empty in some rows. Fill them in, or remove those rows`);
  };
  const costs = wanted.cost === undefined ? [] : numbersOf(wanted.cost, columns);
  return numbersOf(wanted.metric, columns).map((value, row) => ({
    levels: Object.fromEntries(wanted.factors.map((name) => [name, textOf(name, row)])),
    ...(wanted.case !== undefined && { case: textOf(wanted.case, row) }),
    value,
    costUsd: costs[row] ?? null,
  }));
}

/** True counts as 1, and false as 0. */
function numbersOf(name: string, columns: Map<string, Scalar[]>): (number | null)[] {
  const values = columns.get(name) ?? [];
  const texts = values.filter((value) => typeof value === "string");
  const odd = texts.find((text) => !Number.isFinite(Number(text.replace(",", "."))));
  if (odd !== undefined) {
    const advice = `If that means a missing value, pass --null-value ${quote(odd)}`;
    throw new DataError(`Column ${quote(name)} must hold numbers, but holds ${quote(odd)}. ${advice}`);
  }
  if (texts.length > 0) {
    throw new DataError(`Column ${quote(name)} was read as text. If it holds numbers, pass --type ${name}=number`);
  }
  return values.map((value) => (value === null ? null : Number(value)));
}
