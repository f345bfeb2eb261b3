import { literal } from "../sql.ts";
import type { DatabaseProcess } from "./process.ts";

/**
 * Permanently blocks a database from the network, extensions, and every file but `files` and its spill folder. This is
 * the security boundary: it holds even for SQL that `checkSelect` wrongly accepts.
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
