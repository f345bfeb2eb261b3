import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { ROW_KEY, type Roles } from "../../store/tables.ts";
import type { TableFiles } from "../files.ts";
import { shapeOf } from "../shape.ts";
import { literal } from "../sql.ts";

/** A row group is buffered whole, so a wide table gets fewer rows in each. */
const CELLS_PER_GROUP = 4_000_000;
const MOST_ROWS_PER_GROUP = 122_880;

/**
 * Writes `keyed` in the order of its row key, to a new folder in `outDir`. If it is split, the rows whose keys are in
 * `held_out` make the test half.
 */
export async function writeHalves(
  connection: DuckDBConnection,
  { target, idColumn }: Roles,
  isSplit: boolean,
  outDir: string,
): Promise<TableFiles> {
  const folder = await mkdtemp(join(outDir, "table-"));
  const { columnCount } = await connection.run("FROM keyed LIMIT 0");
  const groupSize = Math.min(MOST_ROWS_PER_GROUP, Math.ceil(CELLS_PER_GROUP / columnCount));
  const write = async (half: string, filter: string): Promise<string> => {
    const path = join(folder, `${half}.parquet`);
    await connection.run(
      `COPY (FROM keyed ${filter} ORDER BY ${ROW_KEY}) TO ${literal(path)} (FORMAT parquet, ROW_GROUP_SIZE ${groupSize})`,
    );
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
