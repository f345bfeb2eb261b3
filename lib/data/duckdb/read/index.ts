import type { DuckDBConnection } from "@duckdb/node-api";
import { withScratch } from "../../../base/scratch.ts";
import type { Choices, ReadOptions, Split, SplitOptions } from "../../../store/dataset-options.ts";
import { type ColumnRoles, ROW_KEY } from "../../../store/tables.ts";
import { DataError, type TableFiles } from "../files.ts";
import { withDatabase } from "../instance.ts";
import { splitKeyed } from "../split.ts";
import { formatOf } from "./format.ts";
import { writeHalves } from "./halves.ts";
import { type ColumnTypes, type LoadRequest, TEST_OFFSET } from "./loaded.ts";
import { requireColumn } from "./names.ts";
import { loadParquet } from "./parquet.ts";
import { checkRoles } from "./roles.ts";
import { shuffleFor } from "./shuffle.ts";
import { loadText } from "./text.ts";

const TEST_FILE = "the test file";
const MAX_NOTES = 50;

export type ReadRequest = {
  file: string;
  /** The test half, in the same format as `file`. */
  testFile?: string;
  /** The user's name for `file`, which gives the format and appears in messages. */
  fileName: string;
  options: ReadOptions;
  /** In place of `options.types`, for a caller that must see the columns' names first. */
  typesFor?: (names: readonly string[]) => ColumnTypes;
  roles: ColumnRoles;
  split?: SplitOptions;
  outDir: string;
};

export type ReadResult = { table: TableFiles; choices: Choices; split?: Split };

/** Reads an upload into typed Parquet files under `outDir`. Throws a DataError for anything wrong with the data. */
export async function readTable(request: ReadRequest): Promise<ReadResult> {
  const { file, testFile, fileName, roles, outDir } = request;
  const format = formatOf(fileName, request.options);
  checkRequest(request);
  const train = { path: file, name: fileName };
  const uploads: LoadRequest["uploads"] = testFile ? [train, { path: testFile, name: TEST_FILE }] : [train];
  const locate = (place: number): string =>
    `${place < TEST_OFFSET ? fileName : TEST_FILE}, ${format === "parquet" ? "row" : "line"} ${place % TEST_OFFSET}`;

  return withScratch(outDir, (scratchDir) =>
    withDatabase(scratchDir, async (connection) => {
      const load = format === "parquet" ? loadParquet : loadText;
      const loaded = await load(connection, {
        uploads,
        options: { ...request.options, format },
        scratchDir,
        checkColumns: (names) => checkColumns(request, names),
      });
      await checkRoles(connection, roles, locate);
      await assignKeys(connection, roles.target);
      const choices = { format, ...loaded, notes: capped(loaded.notes) };
      return { choices, ...(await write(connection, request)) };
    }),
  );
}

function checkRequest({ testFile, split, roles }: ReadRequest): void {
  if (testFile && split) throw new DataError("A dataset with a test file is already split. Give one or the other");
  if (roles.target !== undefined && roles.target === roles.idColumn) {
    throw new DataError("The target can't also be the id column");
  }
}

function checkColumns({ roles, split, options, typesFor }: ReadRequest, names: readonly string[]): ColumnTypes {
  requireColumn(roles.target, names, "the target");
  requireColumn(roles.idColumn, names, "the id");
  requireColumn(split?.groupColumn, names, "the groups");
  const types = typesFor?.(names) ?? options.types ?? {};
  for (const name of Object.keys(types)) requireColumn(name, names, "--type");
  return types;
}

/** Creates `keyed` from `loaded`. Keys depend on row order, not line numbers, so blank rows don't change them. */
async function assignKeys(connection: DuckDBConnection, target: string | undefined): Promise<void> {
  const shuffle = await shuffleFor(connection, "loaded", target, "keys");
  await connection.run(
    `CREATE TABLE keys AS SELECT place, row_number() OVER (ORDER BY ${shuffle("rank")}) AS key
     FROM (SELECT ${ROW_KEY} AS place, row_number() OVER (ORDER BY ${ROW_KEY}) AS rank FROM loaded);
     CREATE VIEW keyed AS SELECT keys.key AS ${ROW_KEY}, loaded.* EXCLUDE (${ROW_KEY})
     FROM loaded JOIN keys ON loaded.${ROW_KEY} = keys.place`,
  );
}

async function write(connection: DuckDBConnection, request: ReadRequest): Promise<Omit<ReadResult, "choices">> {
  const { testFile, split, roles, outDir } = request;
  if (split) return splitKeyed(connection, roles, split, outDir);
  if (!testFile) return { table: await writeHalves(connection, roles, false, outDir) };
  await connection.run(`CREATE TABLE held_out AS SELECT key AS ${ROW_KEY} FROM keys WHERE place > ${TEST_OFFSET}`);
  const table = await writeHalves(connection, roles, true, outDir);
  return { table, split: { train: table.rows.train, test: table.rows.test ?? 0, method: "uploaded" } };
}

function capped(notes: string[]): string[] {
  const more = notes.length - MAX_NOTES;
  return more > 0 ? [...notes.slice(0, MAX_NOTES), `… and ${more} more`] : notes;
}
