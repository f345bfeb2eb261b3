import { clip } from "../../base/phrases.ts";
import type { Limits } from "../workspace/engine.ts";
import { DataError, type TableFiles } from "./files.ts";
import { MAX_COLUMNS, withinLimits } from "./limits.ts";
import { type Select, withSelect } from "./sandbox/sandbox.ts";
import { columnTypeOf, fromText, type Scalar } from "./values.ts";

const MAX_ROWS = 100;
const MAX_BYTES = 40_000;
const MAX_NAME_LENGTH = 200;
/** Bounds on the length that a value is cut to. `shortest` is enough for any number. */
const VALUE_LENGTH = { shortest: 48, longest: 2_000 };

export type QueryRequest = {
  sql: string;
  /** By their names in SQL. Only their train halves are ever visible. */
  tables: Record<string, TableFiles>;
  scratchDir: string;
};

/** `truncated` says that rows were left out, or that a value was cut short and ends in "…". */
export type QueryResult = { columns: string[]; rows: Scalar[][]; truncated: boolean };

/** Runs an agent's SELECT, and truncates the result to fit a prompt. Lists and structs come as text. */
export function runQuery({ sql, tables, scratchDir }: QueryRequest, limits: Limits): Promise<QueryResult> {
  const sources = Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, { file: table.train }]));
  return withinLimits(limits, (signal) => withSelect({ sql, tables: sources, scratchDir }, signal, preview));
}

async function preview(select: Select): Promise<QueryResult> {
  const columns = select.columns.map(({ name }) => clip(name, MAX_NAME_LENGTH));
  let bytes = sizeOf(columns);
  if (columns.length > MAX_COLUMNS || bytes > MAX_BYTES) {
    throw new DataError(`The result has ${columns.length} columns, too many to show. Select fewer.`);
  }

  // DuckDB truncates, so nothing large reaches JavaScript. One extra row and character reveal a truncation.
  const length = valueLength(columns.length);
  const values = columns.map((_, at) => `left(#${at + 1}::VARCHAR, ${length + 1})`);
  const found = await select.run(`SELECT ${values.join(", ")} FROM (FROM ${select.table} LIMIT ${MAX_ROWS + 1})`);

  const types = select.columns.map(({ typeId }) => columnTypeOf(typeId));
  const rows: Scalar[][] = [];
  let clipped = false;
  for (const texts of found.slice(0, MAX_ROWS)) {
    const row = texts.map((text, at) => (text === null ? null : fromText(clip(text, length), types[at])));
    bytes += sizeOf(row);
    if (bytes > MAX_BYTES) break;
    rows.push(row);
    clipped ||= texts.some((text) => text !== null && text.length > length);
  }
  return { columns, rows, truncated: clipped || rows.length < found.length };
}

/** Short enough that a row of long values takes about half of `MAX_BYTES`. */
function valueLength(columns: number): number {
  const share = Math.floor(MAX_BYTES / 2 / columns);
  return Math.max(VALUE_LENGTH.shortest, Math.min(VALUE_LENGTH.longest, share));
}

function sizeOf(values: Scalar[]): number {
  return Buffer.byteLength(JSON.stringify(values));
}
