import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { withScratch } from "./scratch.ts";

/** What every instance starts with. No two may share a `spillDir`, since all give their spill files the same names. */
export function instanceSettings(spillDir: string): Record<string, string> {
  return {
    memory_limit: "1200MB",
    temp_directory: spillDir,
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_community_extensions: "false",
  };
}

/** Does `work` in a fresh in-memory database, of which nothing is left afterwards. Never for an agent's SQL. */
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
