import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { type ColumnRoles, ROW_KEY } from "../../../store/tables.ts";
import type { TableFiles } from "../files.ts";
import { shapeOf } from "../shape.ts";
import { copyToParquet } from "../sql.ts";

/**
 * Writes `keyed` in the order of its row key, to a new folder in `outDir`. If it is split, the rows whose keys are in
 * `held_out` make the test half.
 */
export async function writeHalves(
  connection: DuckDBConnection,
  { target, idColumn }: ColumnRoles,
  isSplit: boolean,
  outDir: string,
): Promise<TableFiles> {
  const folder = await mkdtemp(join(outDir, "table-"));
  const { columnCount } = await connection.run("FROM keyed LIMIT 0");
  const write = async (half: string, filter: string): Promise<string> => {
    const path = join(folder, `${half}.parquet`);
    await connection.run(copyToParquet(`FROM keyed ${filter} ORDER BY ${ROW_KEY}`, path, columnCount));
    return path;
  };
  const files = isSplit
    ? {
        train: await write("train", `ANTI JOIN held_out USING (${ROW_KEY})`),
        test: await write("test", `SEMI JOIN held_out USING (${ROW_KEY})`),
      }
    : { train: await write("train", "") };
  return { target, idColumn, ...(await shapeOf(connection, files)), ...files };
}
