import type { DuckDBConnection } from "@duckdb/node-api";
import { quote } from "../../../base/phrases.ts";
import { type ColumnRoles, ROW_KEY } from "../../../store/tables.ts";
import { DataError } from "../files.ts";
import { identifier } from "../sql.ts";

/** Describes where a row is, for a message: `a.csv, line 7`. */
type Locate = (place: number) => string;

export async function checkRoles(connection: DuckDBConnection, roles: ColumnRoles, locate: Locate): Promise<void> {
  if (roles.target !== undefined) await requireFilled(connection, roles.target, "target", locate);
  if (roles.idColumn !== undefined) {
    await requireFilled(connection, roles.idColumn, "id", locate);
    await requireUnique(connection, roles.idColumn, locate);
  }
}

async function requireFilled(connection: DuckDBConnection, name: string, role: string, locate: Locate): Promise<void> {
  const result = await connection.runAndReadAll(
    `SELECT count(*), min(${ROW_KEY}) FROM loaded WHERE ${identifier(name)} IS NULL`,
  );
  const [count = 0, first = 0] = result.getRows()[0]?.map(Number) ?? [];
  if (count === 0) return;
  const others = count > 1 ? ` (${count} rows in all)` : "";
  throw new DataError(`${locate(first)}: the ${role} ${quote(name)} is blank${others}. Fill it in or remove the row`);
}

async function requireUnique(connection: DuckDBConnection, name: string, locate: Locate): Promise<void> {
  const id = identifier(name);
  const result = await connection.runAndReadAll(
    `SELECT CAST(loaded.${id} AS VARCHAR), min(${ROW_KEY}), max(${ROW_KEY}) FROM loaded
     GROUP BY loaded.${id} HAVING count(*) > 1 ORDER BY 2 LIMIT 1`,
  );
  const [repeated] = result.getRows();
  if (!repeated) return;
  const [value, first, last] = repeated;
  throw new DataError(
    `${locate(Number(last))}: the id ${quote(String(value))} in column ${quote(name)} is also at ` +
      `${locate(Number(first))}. Each row needs its own`,
  );
}
