import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { withScratch } from "../../base/scratch.ts";

/** Settings for every DuckDB instance. Each needs its own `spillDir`, since spill file names are fixed. */
export function instanceSettings(spillDir: string): Record<string, string> {
  return {
    memory_limit: "1200MB",
    temp_directory: spillDir,
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_community_extensions: "false",
  };
}

/** Runs `work` in a temporary in-memory database. It is not sandboxed, so never use it for an agent's SQL. */
export function withDatabase<T>(scratchDir: string, work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
  return withScratch(scratchDir, async (spillDir) => {
    const instance = await DuckDBInstance.create(":memory:", instanceSettings(spillDir));
    let connection: DuckDBConnection | undefined;
    try {
      connection = await instance.connect();
      return await work(connection);
    } finally {
      connection?.closeSync();
      instance.closeSync();
    }
  });
}
