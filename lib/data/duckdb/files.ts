import type { ColumnRoles, TableShape } from "../../store/tables.ts";

/** A table as Parquet files on this machine. */
export type TableFiles = ColumnRoles & TableShape & { train: string; test?: string };

/** Something is wrong with a user's data or an agent's SQL. The message is meant for them. */
export class DataError extends Error {
  override readonly name = "DataError";
}
