import { join } from "node:path";
import { connect, TABLE_FILE } from "../../lib/platform/local/sqlite.ts";

/** Every item of a data folder's table, as DynamoDB's API would give it. */
export function scanFolder(folder: string) {
  const sqlite = connect(join(folder, TABLE_FILE));
  try {
    return sqlite
      .prepare("SELECT item FROM items ORDER BY pk, sk")
      .pluck()
      .all()
      .map((json) => JSON.parse(json));
  } finally {
    sqlite.close();
  }
}
