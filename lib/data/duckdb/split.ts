import type { DuckDBConnection } from "@duckdb/node-api";
import { quote } from "../../base/phrases.ts";
import type { Split, SplitOptions } from "../../store/dataset-options.ts";
import { type ColumnRoles, MAX_INTEGER_CLASSES, ROW_KEY } from "../../store/tables.ts";
import { DataError, type TableFiles } from "./files.ts";
import { withDatabase } from "./instance.ts";
import { writeHalves } from "./read/halves.ts";
import { requireColumn } from "./read/names.ts";
import { type Shuffle, shuffleFor } from "./read/shuffle.ts";
import { identifier, parquet } from "./sql.ts";

export type SplitResult = { table: TableFiles; split: Split };

/** Splits an unsplit table into new files under `outDir`. Rows keep their keys. */
export async function splitTable(table: TableFiles, options: SplitOptions, outDir: string): Promise<SplitResult> {
  if (table.test !== undefined) throw new DataError("The table is already split");
  const names = table.columns.map(({ name }) => name);
  requireColumn(options.groupColumn, names, "the groups");
  return withDatabase(outDir, async (connection) => {
    await connection.run(`CREATE VIEW keyed AS FROM ${parquet(table.train)}`);
    return splitKeyed(connection, table, options, outDir);
  });
}

/** Splits the rows that `connection` has as `keyed`: by group, else stratified on a categorical target, else at random. */
export async function splitKeyed(
  connection: DuckDBConnection,
  roles: ColumnRoles,
  options: SplitOptions,
  outDir: string,
): Promise<SplitResult> {
  const { testSize, seed, groupColumn } = options;
  const [rows = 0] = await numbers(connection, "SELECT count(*) FROM keyed");
  const wanted = Math.round(rows * testSize);
  if (wanted === 0 || wanted === rows) {
    const half = wanted === 0 ? "test" : "train";
    throw new DataError(`A test size of ${testSize} leaves the ${half} half empty, as the row count is only ${rows}`);
  }

  const shuffle = await shuffleFor(connection, "keyed", roles.target, `split ${seed}`);
  let method: Split["method"] = "random";
  let heldOut = `SELECT ${ROW_KEY} FROM keyed QUALIFY row_number() OVER (ORDER BY ${shuffle(ROW_KEY)}) <= ${wanted}`;
  if (groupColumn !== undefined) {
    await checkGroups(connection, groupColumn);
    [method, heldOut] = ["group", wholeGroups(groupColumn, rows, wanted, shuffle)];
  } else if (roles.target !== undefined && (await isCategorical(connection, roles.target))) {
    [method, heldOut] = ["stratified", shareOfEachClass(roles.target, rows, wanted, shuffle)];
  }
  await connection.run(`CREATE TABLE held_out AS ${heldOut}`);

  const table = await writeHalves(connection, roles, true, outDir);
  return { table, split: { train: table.rows.train, test: rows - table.rows.train, method, ...options } };
}

async function isCategorical(connection: DuckDBConnection, target: string): Promise<boolean> {
  const type = String((await connection.run(`SELECT ${identifier(target)} FROM keyed LIMIT 0`)).columnType(0));
  if (type !== "BIGINT") return type === "VARCHAR" || type === "BOOLEAN";
  const [values = 0] = await numbers(connection, `SELECT count(DISTINCT ${identifier(target)}) FROM keyed`);
  return values <= MAX_INTEGER_CLASSES;
}

/** Largest-remainder method: each class's share is rounded down or up so that they total exactly `wanted`. */
function shareOfEachClass(target: string, rows: number, wanted: number, shuffle: Shuffle): string {
  return `
    WITH members AS (SELECT ${ROW_KEY}, ${identifier(target)} AS class FROM keyed),
    shares AS (
      SELECT class, min(${ROW_KEY}) AS first, count(*) * ${wanted} // ${rows} AS whole,
        count(*) * ${wanted} % ${rows} AS remainder
      FROM members GROUP BY class),
    quotas AS (
      SELECT class, whole + CAST(
        row_number() OVER (ORDER BY remainder DESC, ${shuffle("-first")}) <= ${wanted} - sum(whole) OVER () AS INTEGER
      ) AS quota
      FROM shares)
    SELECT ${ROW_KEY} FROM members JOIN quotas ON members.class IS NOT DISTINCT FROM quotas.class
    QUALIFY row_number() OVER (PARTITION BY members.class ORDER BY ${shuffle(ROW_KEY)}) <= quota`;
}

/** Takes shuffled groups up to the point that comes nearest to `wanted` rows: at least one group, and never all. */
function wholeGroups(column: string, rows: number, wanted: number, shuffle: Shuffle): string {
  return `
    WITH members AS (SELECT ${ROW_KEY}, ${identifier(column)} AS name FROM keyed),
    totals AS (
      SELECT name, sum(count(*)) OVER (ORDER BY ${shuffle(`min(${ROW_KEY})`)}) AS total FROM members GROUP BY name)
    SELECT ${ROW_KEY} FROM members JOIN totals USING (name)
    WHERE total <= (SELECT total FROM totals WHERE total < ${rows} ORDER BY abs(total - ${wanted}), total LIMIT 1)`;
}

async function checkGroups(connection: DuckDBConnection, name: string): Promise<void> {
  const column = identifier(name);
  const [blanks = 0, groups = 0] = await numbers(
    connection,
    `SELECT count(*) - count(${column}), count(DISTINCT ${column}) FROM keyed`,
  );
  const subject = `The group column ${quote(name)}`;
  if (blanks > 0) throw new DataError(`${subject} is blank in ${blanks} of the rows. Each row needs a group`);
  if (groups < 2) throw new DataError(`${subject} has only one value, so one half would be empty`);
}

async function numbers(connection: DuckDBConnection, sql: string): Promise<number[]> {
  return (await connection.runAndReadAll(sql)).getRows()[0]?.map(Number) ?? [];
}
