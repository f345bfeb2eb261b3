import { DuckDBTypeId as Id } from "@duckdb/node-api";
import type { Column } from "../../store/tables.ts";

export type Scalar = number | string | boolean | null;

/** Integer types with values that a BIGINT can't hold. */
export const WIDE_INTEGERS = [Id.UBIGINT, Id.HUGEINT, Id.UHUGEINT, Id.BIGNUM];

const STORED_AS: [Column["type"], Id[]][] = [
  ["integer", [Id.TINYINT, Id.SMALLINT, Id.INTEGER, Id.BIGINT, Id.UTINYINT, Id.USMALLINT, Id.UINTEGER, Id.SQLNULL]],
  ["integer", WIDE_INTEGERS],
  ["number", [Id.FLOAT, Id.DOUBLE, Id.DECIMAL]],
  ["boolean", [Id.BOOLEAN]],
  ["string", [Id.VARCHAR, Id.ENUM, Id.UUID, Id.TIME, Id.TIME_NS, Id.TIME_TZ, Id.INTERVAL]],
  ["date", [Id.DATE]],
  ["timestamp", [Id.TIMESTAMP, Id.TIMESTAMP_S, Id.TIMESTAMP_MS, Id.TIMESTAMP_NS, Id.TIMESTAMP_TZ]],
];

/** The type of column that holds values of a DuckDB type. Nested and binary types have none. */
export function columnTypeOf(typeId: Id): Column["type"] | undefined {
  return STORED_AS.find(([, ids]) => ids.includes(typeId))?.[0];
}

/** A value from DuckDB's text for it. A number that JSON would lose or alter stays text. */
export function fromText(text: string, type: Column["type"] | undefined): NonNullable<Scalar> {
  if (type === "boolean") return text === "true";
  if (type === "integer" && Number.isSafeInteger(Number(text))) return Number(text);
  if (type === "number" && Number.isFinite(Number(text))) return Number(text);
  return text;
}
