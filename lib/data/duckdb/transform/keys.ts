import type { DuckDBConnection } from "@duckdb/node-api";
import { ROW_KEY } from "../../../store/tables.ts";
import { DataError } from "../files.ts";
import { parquet } from "../sql.ts";

/** A half as it is stored, and what the agent's SELECT made of it. */
export type HalfFiles = { original: string; selected: string };

/** Train rows may be dropped, though not all of them; none may be made up or repeated. */
export async function checkTrainKeys(connection: DuckDBConnection, half: HalfFiles): Promise<void> {
  const { rows, known, distinct } = await countKeys(connection, half);
  if (rows === 0) throw new DataError("The SELECT drops every train row.");
  if (known < rows) {
    throw new DataError(
      `Some rows have a ${ROW_KEY} that is NULL or not in input. Keep it unchanged, and add no rows.`,
    );
  }
  if (distinct < rows) {
    throw new DataError(`Some ${ROW_KEY} values come out more than once. Does a join match several rows to one?`);
  }
}

/** One message for every way to fail, so that it reveals as little as possible about the test half. */
export async function checkTestKeys(connection: DuckDBConnection, half: HalfFiles): Promise<void> {
  const { expected, rows, distinct } = await countKeys(connection, half);
  if (rows === expected && distinct === expected) return;
  throw new DataError(
    "Every test row must come out exactly once. Use LEFT JOIN, and to drop train rows only, write " +
      `WHERE <keep> OR ${ROW_KEY} NOT IN (SELECT ${ROW_KEY} FROM train).`,
  );
}

/** `known` counts the selected rows whose key is in the original, and `distinct` the different keys among them. */
async function countKeys(
  connection: DuckDBConnection,
  { original, selected }: HalfFiles,
): Promise<{ expected: number; rows: number; known: number; distinct: number }> {
  const counts = await connection.runAndReadAll(`
    SELECT (SELECT count(*) FROM ${parquet(original)}), count(*), count(o.${ROW_KEY}), count(DISTINCT o.${ROW_KEY})
    FROM ${parquet(selected)} s LEFT JOIN ${parquet(original)} o ON s.${ROW_KEY} = o.${ROW_KEY}`);
  const [expected = 0, rows = 0, known = 0, distinct = 0] = counts.getRows().flat().map(Number);
  return { expected, rows, known, distinct };
}
