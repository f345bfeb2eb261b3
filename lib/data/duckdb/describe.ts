import type { DuckDBConnection } from "@duckdb/node-api";
import { z } from "zod";
import { clip } from "../../base/phrases.ts";
import type { Column } from "../../store/tables.ts";
import type { TableFiles } from "./files.ts";
import { withDatabase } from "./instance.ts";
import { presentValue, type TypedColumn } from "./shape.ts";
import { identifier, parquet } from "./sql.ts";
import { fromText, type Scalar } from "./values.ts";

/** Columns are loaded in batches: reopening a wide file for each is slow, and loading all takes too much memory. */
const COLUMNS_PER_BATCH = 32;
const TOP_VALUES = 5;
/** Numbers or dates with at most this many distinct values are probably codes, so they get `top` too. */
const FEW_VALUES = 10;
const MAX_VALUE_LENGTH = 40;
const SIGNIFICANT_DIGITS = 6;
/** Beyond this a sum of squares may overflow, which is an error in DuckDB. */
const LARGEST_AVERAGED = 1e140;

type Value = NonNullable<Scalar>;

/** A statistic that doesn't apply, such as the mean of text or of an empty column, is omitted. */
export type ColumnSummary = Column & {
  distinct: number;
  min?: Value;
  max?: Value;
  mean?: number;
  median?: number;
  /** The sample standard deviation, with divisor n − 1. */
  stddev?: number;
  /** The most frequent values with their counts. Ties are sorted by value. */
  top?: [Value, number][];
};

const count = z.bigint().transform(Number);
const topSchema = z.array(z.tuple([z.string(), count]));

/** Summarises each column from the train half alone, `missing` included. The result is deterministic. */
export function describeTable(table: TableFiles, scratchDir: string): Promise<ColumnSummary[]> {
  return withDatabase(scratchDir, async (connection) => {
    // A single thread sums in a fixed order, which keeps floating-point results repeatable.
    await connection.run("SET threads = 1");
    const summaries: ColumnSummary[] = [];
    for (let first = 0; first < table.columns.length; first += COLUMNS_PER_BATCH) {
      const batch = table.columns.slice(first, first + COLUMNS_PER_BATCH);
      const names = batch.map(({ name }) => identifier(name));
      await connection.run(`CREATE OR REPLACE TABLE batch AS SELECT ${names.join(", ")} FROM ${parquet(table.train)}`);
      for (const column of batch) summaries.push(await summarise(connection, column));
    }
    return summaries;
  });
}

async function summarise(connection: DuckDBConnection, column: TypedColumn): Promise<ColumnSummary> {
  const { name, type } = column;
  const values = `(SELECT ${presentValue(column)} AS v FROM batch)`;
  const ordered = type !== "string" && type !== "boolean";
  const numeric = type === "integer" || type === "number";

  const stats = ["count(*) - count(v) AS missing", 'count(DISTINCT v) AS "distinct"'];
  if (ordered) stats.push("min(v)::VARCHAR AS min", "max(v)::VARCHAR AS max");
  if (numeric) stats.push(moment("avg", "mean"), moment("median", "median"), moment("stddev_samp", "stddev"));
  const result = await connection.runAndReadAll(`SELECT ${stats.join(", ")} FROM ${values}`);
  const present = Object.entries(result.getRowObjects()[0] ?? {}).filter(([, stat]) => stat !== null);
  const summary = { name, type, ...statsSchema(type).parse(Object.fromEntries(present)) };
  if (summary.distinct === 0 || (ordered && summary.distinct > FEW_VALUES)) return summary;

  const top = await connection.runAndReadAll(`
    SELECT left(v::VARCHAR, ${MAX_VALUE_LENGTH + 1}), count(*) FROM ${values} WHERE v IS NOT NULL
    GROUP BY v ORDER BY count(*) DESC, v LIMIT ${TOP_VALUES}`);
  return { ...summary, top: topSchema.parse(top.getRows()).map(([text, times]) => [compact(text, type), times]) };
}

function moment(aggregate: string, alias: string): string {
  const safe = `abs(v::DOUBLE) < ${LARGEST_AVERAGED}`;
  return `CASE WHEN bool_and(${safe}) THEN ${aggregate}(CASE WHEN ${safe} THEN v::DOUBLE END) END AS ${alias}`;
}

function statsSchema(type: Column["type"]): z.ZodType<Omit<ColumnSummary, "name" | "type" | "top">> {
  const value = z.string().transform((text) => compact(text, type));
  const stat = z.number().transform(round);
  const optional = z.object({ min: value, max: value, mean: stat, median: stat, stddev: stat }).partial();
  return z.object({ missing: count, distinct: count, ...optional.shape });
}

function compact(text: string, type: Column["type"]): Value {
  const value = fromText(clip(text, MAX_VALUE_LENGTH), type);
  return typeof value === "number" ? round(value) : value;
}

/** Rounds to `SIGNIFICANT_DIGITS`, but never loses a digit of the integer part. */
function round(value: number): number {
  return Math.abs(value) >= 10 ** SIGNIFICANT_DIGITS
    ? Math.round(value)
    : Number(value.toPrecision(SIGNIFICANT_DIGITS));
}
