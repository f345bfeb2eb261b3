import type { DuckDBConnection } from "@duckdb/node-api";
import { type Column, columnSchema, ROW_KEY, type TableShape } from "../../store/tables.ts";
import { identifier, parquet } from "./sql.ts";

export const STORED_TYPES = {
  integer: "BIGINT",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  string: "VARCHAR",
  date: "DATE",
  timestamp: "TIMESTAMP",
} as const satisfies Record<Column["type"], string>;

export type TypedColumn = Pick<Column, "name" | "type">;

/** The shape of a table whose halves have the same columns. */
export async function shapeOf(
  connection: DuckDBConnection,
  files: { train: string; test?: string | undefined },
): Promise<TableShape> {
  const columns = await columnsOf(connection, files.train);
  const train = await count(connection, files.train, columns);
  const test = files.test === undefined ? undefined : await count(connection, files.test, columns);
  return {
    rows: test ? { train: train.rows, test: test.rows } : { train: train.rows },
    columns: columns.map((column, at) => ({ ...column, missing: (train.missing[at] ?? 0) + (test?.missing[at] ?? 0) })),
  };
}

/** A column's value as SQL, NULL wherever it is missing: NaN is missing too. */
export function presentValue({ name, type }: TypedColumn): string {
  return type === "number" ? `nullif(${identifier(name)}, 'NaN'::DOUBLE)` : identifier(name);
}

async function columnsOf(connection: DuckDBConnection, file: string): Promise<TypedColumn[]> {
  const empty = await connection.run(`FROM ${parquet(file)} LIMIT 0`);
  return empty.columnNames().flatMap((name, at) => {
    if (name === ROW_KEY) return [];
    const stored = empty.columnType(at).toString();
    const type = columnSchema.shape.type.options.find((option) => STORED_TYPES[option] === stored);
    if (!type) throw new Error(`${file}: column ${identifier(name)} is ${stored}, which is not a stored type`);
    return [{ name, type }];
  });
}

async function count(
  connection: DuckDBConnection,
  file: string,
  columns: TypedColumn[],
): Promise<{ rows: number; missing: number[] }> {
  const counts = ["count(*)", ...columns.map((column) => `count(${presentValue(column)})`)];
  const result = await connection.runAndReadAll(`SELECT ${counts.join(", ")} FROM ${parquet(file)}`);
  const [rows = 0, ...present] = result.getRows().flat().map(Number);
  return { rows, missing: present.map((values) => rows - values) };
}
