import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { DataError, type TableFiles } from "../../../lib/data/duckdb/files.ts";
import { withDatabase } from "../../../lib/data/duckdb/instance.ts";
import { runQuery } from "../../../lib/data/duckdb/query.ts";
import { shapeOf } from "../../../lib/data/duckdb/shape.ts";
import { literal, parquet } from "../../../lib/data/duckdb/sql.ts";
import { runTransform } from "../../../lib/data/duckdb/transform.ts";
import type { Limits } from "../../../lib/data/workspace/engine.ts";
import type { ColumnRoles } from "../../../lib/store/tables.ts";

export const AMPLE: Limits = { signal: new AbortController().signal, timeoutMs: 100_000 };

/** A folder that lasts as long as the test. */
export function folder(): string {
  const path = mkdtempSync(join(tmpdir(), "consort-sql-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** A table from a SELECT for each half. */
export function table({ train, test, ...roles }: { train: string; test?: string } & ColumnRoles): Promise<TableFiles> {
  const dir = folder();
  return withDatabase(dir, async (connection) => {
    const write = async (select: string, name: string) => {
      await connection.run(`COPY (${select}) TO ${literal(join(dir, name))}`);
      return join(dir, name);
    };
    const files = {
      train: await write(train, "train.parquet"),
      ...(test && { test: await write(test, "test.parquet") }),
    };
    return { ...roles, ...files, ...(await shapeOf(connection, files)) };
  });
}

/** Whatever is only in the test half has "secret" in it. The train half's mean age is 30. */
export function patients(): Promise<TableFiles> {
  const half = (rows: string) =>
    `SELECT _row::BIGINT AS _row, id, age::DOUBLE AS age, ward, outcome FROM (VALUES ${rows}) t(_row, id, age, ward, outcome)`;
  return table({
    train: half("(0, 'a', 20, '1', 'well'), (2, 'c', NULL, '2', 'ill'), (4, 'e', 40, '1', 'ill')"),
    test: half("(1, 'b', NULL, 'secret-ward', 'secret-well'), (3, 'd', 900, '2', 'secret-ill')"),
    target: "outcome",
    idColumn: "id",
  });
}

export function query(sql: string, tables: Record<string, TableFiles> = {}, limits = AMPLE) {
  return runQuery({ sql, tables, scratchDir: folder() }, limits);
}

export function transform(sql: string, input: TableFiles, others: Record<string, TableFiles> = {}, limits = AMPLE) {
  return runTransform({ sql, input, others, outDir: folder() }, limits);
}

/** A file's rows in the order that it holds them. */
export function rowsOf(file = "no such half") {
  return withDatabase(folder(), async (connection) => {
    const rows = (await connection.runAndReadAll(`FROM ${parquet(file)}`)).getRowsJS();
    return rows.map((row) => row.map((value) => (typeof value === "bigint" ? Number(value) : value)));
  });
}

/** What the agent is told. Anything but a `DataError` fails the test. */
export async function refusal(attempt: Promise<unknown>): Promise<string> {
  try {
    await attempt;
  } catch (error) {
    if (error instanceof DataError) return error.message;
    throw error;
  }
  throw new Error("It was not refused");
}
