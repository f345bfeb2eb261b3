import { tmpdir } from "node:os";
import { quote } from "../../../base/phrases.ts";
import { parseWith } from "../../../base/problem.ts";
import { withScratch } from "../../../base/scratch.ts";
import { DataError } from "../../../data/duckdb/files.ts";
import { readTable } from "../../../data/duckdb/read/index.ts";
import type { ColumnTypes } from "../../../data/duckdb/read/loaded.ts";
import { requireColumn } from "../../../data/duckdb/read/names.ts";
import { readColumns } from "../../../data/duckdb/rows.ts";
import type { Scalar } from "../../../data/duckdb/values.ts";
import { type ReadOptions, readOptionsSchema } from "../../../store/dataset-options.ts";
import { invalid, refusal } from "../failure.ts";
import { traceToFlag } from "./dataset.ts";
import type { ReadFlags } from "./read-flags.ts";
import { describeFile } from "./upload.ts";

/** `purpose` is the flag that named the column. Levels and cases are read as text, so `01` differs from `1`. */
export type WantedColumn = { name: string; purpose: string; isText?: boolean };

export type ResultsTable = {
  notes: string[];
  texts: (name: string) => (string | null)[];
  numbers: (name: string) => (number | null)[];
};

/**
 * Reads a table as a dataset would be read. The rows come in a fixed order, but not the file's. Names and texts are in
 * Unicode's composed form (NFC), so that the two ways of spelling an é are one.
 */
export async function readResultsTable(
  file: string,
  flags: ReadFlags,
  choose: (names: string[]) => WantedColumn[],
): Promise<ResultsTable> {
  const { name: fileName } = await describeFile(file);
  const options = optionsOf(flags);
  const used = new Set<string>();
  const typesFor = (names: readonly string[]): ColumnTypes => {
    const types = new Map<string, ColumnTypes[string]>();
    for (const [name, type] of Object.entries(options.types ?? {})) types.set(spellingIn(names, name, "--type"), type);
    for (const { name, purpose, isText } of choose(names.map((name) => name.normalize()))) {
      const written = spellingIn(names, name, purpose);
      used.add(written);
      if (isText) types.set(written, "string");
    }
    return Object.fromEntries(types);
  };

  try {
    return await withScratch(tmpdir(), async (outDir) => {
      const { table, choices } = await readTable({ file, fileName, options, typesFor, roles: {}, outDir });
      const unused = table.columns.filter(({ name }) => !used.has(name));
      const wanted = table.columns.filter(({ name }) => used.has(name));
      const read = await readColumns(table.train, wanted, outDir);
      const columns = new Map([...read].map(([name, values]) => [name.normalize(), values]));
      return {
        notes: choices.notes.filter((note) => !unused.some(({ name }) => note.startsWith(`Column ${quote(name)}`))),
        texts: (name) => (columns.get(name) ?? []).map((value) => (value === null ? null : String(value).normalize())),
        numbers: (name) => numbersOf(name, columns),
      };
    });
  } catch (error) {
    throw error instanceof DataError ? refusal(422, error.message) : error;
  }
}

/** The column's name as the file spells it. */
function spellingIn(names: readonly string[], name: string, purpose: string): string {
  const composed = names.map((each) => each.normalize());
  requireColumn(name.normalize(), composed, purpose);
  const [first = name, second] = names.filter((_, at) => composed[at] === name.normalize());
  if (second === undefined) return first;
  throw new DataError(`Two columns are named ${quote(name)}, in different Unicode spellings. Rename one`);
}

function optionsOf(flags: ReadFlags): ReadOptions {
  const { format, encoding, delimiter, decimal, dateOrder, skip, nullValue, type = [] } = flags;
  const nullValues = nullValue?.flatMap((text) => [...new Set([text, text.normalize("NFC"), text.normalize("NFD")])]);
  const given = { format, encoding, delimiter, decimal, dateOrder, skip, nullValues, types: Object.fromEntries(type) };
  const options = parseWith(readOptionsSchema, given);
  if (!options.ok) throw invalid(options.problems.map(traceToFlag));
  return options.value;
}

/** True counts as 1, and false as 0. */
function numbersOf(name: string, columns: Map<string, Scalar[]>): (number | null)[] {
  const values = columns.get(name) ?? [];
  const texts = values.filter((value) => typeof value === "string");
  const odd = texts.find((text) => !Number.isFinite(Number(text.replace(",", "."))));
  if (odd !== undefined) {
    const advice = `If that means a missing value, pass --null-value ${quote(odd)}`;
    throw refusal(422, `Column ${quote(name)} must hold numbers, but holds ${quote(odd)}. ${advice}`);
  }
  if (texts.length > 0) {
    throw refusal(422, `Column ${quote(name)} was read as text. If it holds numbers, pass --type ${name}=number`);
  }
  return values.map((value) => (value === null ? null : Number(value)));
}
