import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";

const SETTINGS = {
  memory_limit: "1200MB",
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  allow_community_extensions: "false",
};

/** Does `work` in a fresh in-memory database, of which nothing is left afterwards. */
export async function withDatabase<T>(
  scratchDir: string,
  work: (connection: DuckDBConnection) => Promise<T>,
): Promise<T> {
  await mkdir(scratchDir, { recursive: true });
  // A folder of its own: every instance gives its spill files the same names, and even a locked one may read there.
  const spillDir = await mkdtemp(join(scratchDir, "spill-"));
  let instance: DuckDBInstance | undefined;
  let connection: DuckDBConnection | undefined;
  try {
    instance = await DuckDBInstance.create(":memory:", { ...SETTINGS, temp_directory: spillDir });
    connection = await instance.connect();
    return await work(connection);
  } finally {
    connection?.closeSync();
    instance?.closeSync();
    await rm(spillDir, { recursive: true, force: true });
  }
}
