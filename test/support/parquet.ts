import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withScratch } from "../../lib/base/scratch.ts";
import { withDatabase } from "../../lib/data/duckdb/instance.ts";
import { parquet } from "../../lib/data/duckdb/sql.ts";

/** The rows of the Parquet file at a download URL. */
export function rowsAt(url: string) {
  return withScratch(tmpdir(), async (dir) => {
    const file = join(dir, "half.parquet");
    await writeFile(file, Buffer.from(await (await fetch(url)).arrayBuffer()));
    return withDatabase(dir, async (connection) =>
      (await connection.runAndReadAll(`FROM ${parquet(file)}`)).getRowObjectsJS(),
    );
  });
}
