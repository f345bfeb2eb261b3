import type { DuckDBConnection } from "@duckdb/node-api";
import { ROW_KEY } from "../../../store/tables.ts";
import { identifier, literal } from "../sql.ts";

/** Maps an integer SQL expression to a random sort key, the same for any DuckDB version or thread count. */
export type Shuffle = (key: string) => string;

/**
 * A shuffle for the rows of `table`. It is salted with all the labels, in order: an agent's SQL can call md5 too, and
 * could otherwise work back from a key to a row's place in a sorted file, or from a split to a row's class.
 */
export async function shuffleFor(
  connection: DuckDBConnection,
  table: string,
  target: string | undefined,
  seed: string,
): Promise<Shuffle> {
  const salt = target === undefined ? "" : await digestOf(connection, table, target);
  return (key) => `md5_number(${literal(`${seed}:${salt}:`)} || ${key})`;
}

async function digestOf(connection: DuckDBConnection, table: string, column: string): Promise<string> {
  const result = await connection.runAndReadAll(
    `SELECT bit_xor(md5_number(entry)) % 18446744073709551616 FROM (
       SELECT concat(row_number() OVER (ORDER BY ${ROW_KEY}), ':', ${identifier(column)}) AS entry FROM ${table})`,
  );
  return String(result.getRows()[0]?.[0]);
}
