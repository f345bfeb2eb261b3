import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { DataError } from "../../../lib/data/duckdb/files.ts";
import { withDatabase } from "../../../lib/data/duckdb/instance.ts";
import { type ReadRequest, readTable } from "../../../lib/data/duckdb/read/index.ts";
import { literal, parquet } from "../../../lib/data/duckdb/sql.ts";

export const outDir = mkdtempSync(join(tmpdir(), "consort-it's-"));
afterAll(() => rmSync(outDir, { recursive: true, force: true }));

type Content = string | Uint8Array | { sql: string };
type Extras = Partial<ReadRequest> & { test?: Content };
let files = 0;

/** Saves text or bytes as they are, and a SELECT as Parquet. */
async function save(content: Content) {
  const path = join(outDir, `upload-${files++}`);
  if (typeof content === "string" || content instanceof Uint8Array) writeFileSync(path, content);
  else await withDatabase(outDir, (db) => db.run(`COPY (${content.sql}) TO ${literal(path)} (FORMAT parquet)`));
  return path;
}

/** A half's rows in stored order, key first. Integers and dates come as text. */
export function stored(file: string | undefined) {
  if (!file) return Promise.resolve([]);
  return withDatabase(outDir, async (db) => (await db.runAndReadAll(`FROM ${parquet(file)}`)).getRowsJson());
}

export async function read(content: Content, { test, ...request }: Extras = {}) {
  const file = await save(content);
  const testFile = test === undefined ? undefined : await save(test);
  const result = await readTable({ file, testFile, fileName: "t.csv", options: {}, roles: {}, outDir, ...request });
  const keyed = await stored(result.table.train);
  return {
    ...result,
    keyed,
    /** Without keys, and ordered by the first column. */
    rows: keyed.map((row) => row.slice(1)).sort((a, b) => Number(a[0]) - Number(b[0])),
    types: result.table.columns.map(({ type }) => type),
  };
}

export async function refusal(content: Content, extras?: Extras) {
  const error = await read(content, extras).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DataError);
  return error.message;
}

export function lines(count: number, line: (index: number) => string) {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
}
