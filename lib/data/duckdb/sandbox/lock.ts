import { literal } from "../sql.ts";
import type { DatabaseProcess } from "./process.ts";

/**
 * Shuts a database off from the network, from extensions and from every file but `files` and its own spill folder, for
 * good. This is the guard: it holds whatever `checkSelect` lets through.
 */
export async function lock(database: DatabaseProcess, files: string[]): Promise<void> {
  await database.run(`
    SET threads = 2;
    SET max_temp_directory_size = '4GB';
    SET TimeZone = 'UTC';
    SET allow_persistent_secrets = false;
    SET allowed_paths = [${files.map(literal).join(", ")}];
    SET enable_external_access = false;
    SET lock_configuration = true;
  `);
}
