import { rename } from "node:fs/promises";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { withScratch } from "../../base/scratch.ts";
import { type ColumnRoles, columnRolesSchema, ROW_KEY } from "../../store/tables.ts";
import type { Limits } from "../workspace/engine.ts";
import { DataError, type TableFiles } from "./files.ts";
import { withInterruptibleDatabase, withinLimits } from "./limits.ts";
import { type Source, withSelect } from "./sandbox/sandbox.ts";
import { shapeOf, type TypedColumn } from "./shape.ts";
import { copyToParquet, identifier, parquet } from "./sql.ts";
import { checkSameColumns, keptColumns } from "./transform/columns.ts";
import { checkTestKeys, checkTrainKeys, type HalfFiles } from "./transform/keys.ts";

export type TransformRequest = {
  sql: string;
  input: TableFiles;
  /** Tables to join, by their names in SQL. Only their train halves are ever visible. */
  others: Record<string, TableFiles>;
  /** Gets `train.parquet` and `test.parquet`, or nothing if the transform is refused. */
  outDir: string;
};

type Transformation = TransformRequest & { scratchDir: string; signal: AbortSignal };

const FAILED_ON_TEST =
  "The SQL works on the train half but fails on the test half, whose errors can't be shown. " +
  "Allow for values that train doesn't have, for example with TRY_CAST or an ELSE.";

/**
 * Runs an agent's SELECT once for each half, as `input`, without the target. The target and the id column are joined
 * back outside the sandbox, so the SELECT can't alter or misalign them. `limits` covers both halves together.
 */
export function runTransform(request: TransformRequest, limits: Limits): Promise<TableFiles> {
  return withinLimits(limits, (signal) =>
    withScratch(request.outDir, (scratchDir) => transform({ ...request, scratchDir, signal })),
  );
}

async function transform(task: Transformation): Promise<TableFiles> {
  const { input } = task;
  // The train half goes first and in full, so that a mistake is reported from the half whose errors can be shown.
  const train = await transformTrain(task);
  const test = input.test === undefined ? undefined : await transformTest(task, input.test, train.columns);
  const shape = await trusted(task, (connection) => shapeOf(connection, { train: train.file, test }));
  return {
    ...columnRolesSchema.parse(input),
    ...shape,
    train: await deliver(train.file, join(task.outDir, "train.parquet")),
    ...(test && { test: await deliver(test, join(task.outDir, "test.parquet")) }),
  };
}

async function transformTrain(task: Transformation): Promise<{ file: string; columns: TypedColumn[] }> {
  const { input, scratchDir } = task;
  const half = { original: input.train, selected: join(scratchDir, "train-selected.parquet") };
  const file = join(scratchDir, "train.parquet");

  const source = { file: input.train, columns: withoutTarget(input) };
  const columns = await select(task, source, input.rows.train, half.selected);
  await trusted(task, async (connection) => {
    await checkTrainKeys(connection, half);
    await connection.run(copyToParquet(rejoined(half, input), file, columns.length));
  });
  return { file, columns };
}

async function transformTest(task: Transformation, original: string, trainColumns: TypedColumn[]): Promise<string> {
  const { input, scratchDir } = task;
  const half = { original, selected: join(scratchDir, "test-selected.parquet") };
  const file = join(scratchDir, "test.parquet");

  const source = { file: await copyWithoutLabels(task, original) };
  const columns = await select(task, source, input.rows.test ?? 0, half.selected).catch((error: unknown) => {
    // The error could leak test values, through a failed cast or error(), so it is dropped, even as a `cause`.
    throw error instanceof DataError ? new DataError(FAILED_ON_TEST) : error;
  });
  checkSameColumns(trainColumns, columns);
  await trusted(task, async (connection) => {
    await checkTestKeys(connection, half);
    await connection.run(copyToParquet(rejoined(half, input), file, columns.length));
  });
  return file;
}

/** The sandbox gets this copy, and never even the path of the file that holds the test labels. */
async function copyWithoutLabels(task: Transformation, original: string): Promise<string> {
  const file = join(task.scratchDir, "test-input.parquet");
  const names = withoutTarget(task.input).map(identifier);
  const features = `SELECT ${names.join(", ")} FROM ${parquet(original)} ORDER BY ${ROW_KEY}`;
  await trusted(task, (connection) => connection.run(copyToParquet(features, file, names.length)));
  return file;
}

/** Runs the agent's SELECT over one half, which has `rows` rows, into `outFile`. */
function select(task: Transformation, source: Source, rows: number, outFile: string): Promise<TypedColumn[]> {
  const { sql, input, scratchDir, signal } = task;
  const others = Object.fromEntries(Object.entries(task.others).map(([name, { train }]) => [name, { file: train }]));
  const tables = { ...others, input: source, train: { file: input.train } };

  return withSelect({ sql, tables, outFile, scratchDir }, signal, async ({ columns, table, run }) => {
    const kept = keptColumns(columns, input);
    const values = kept.map(({ name, value }) => `${value} AS ${identifier(name)}`);
    // One extra row is enough to fail the key check, so the limit stops a runaway join from filling the disk.
    await run(copyToParquet(`SELECT ${values.join(", ")} FROM ${table} LIMIT ${rows + 1}`, outFile, kept.length));
    return kept;
  });
}

function rejoined({ original, selected }: HalfFiles, { idColumn, target }: ColumnRoles): string {
  const carried = (name?: string): string[] => (name === undefined ? [] : [`o.${identifier(name)}`]);
  const columns = [`o.${ROW_KEY}`, ...carried(idColumn), `s.* EXCLUDE (${ROW_KEY})`, ...carried(target)];
  return `
    SELECT ${columns.join(", ")}
    FROM ${parquet(selected)} s JOIN ${parquet(original)} o ON s.${ROW_KEY} = o.${ROW_KEY}
    ORDER BY o.${ROW_KEY}`;
}

function withoutTarget({ columns, target }: TableFiles): string[] {
  return [ROW_KEY, ...columns.map(({ name }) => name).filter((name) => name !== target)];
}

function trusted<T>(
  { scratchDir, signal }: Transformation,
  work: (connection: DuckDBConnection) => Promise<T>,
): Promise<T> {
  return withInterruptibleDatabase(scratchDir, signal, work);
}

async function deliver(from: string, to: string): Promise<string> {
  await rename(from, to);
  return to;
}
