import { DuckDBTypeId } from "@duckdb/node-api";
import { list, quote } from "../../../base/phrases.ts";
import { type ColumnRoles, ROW_KEY } from "../../../store/tables.ts";
import { DataError } from "../files.ts";
import { MAX_COLUMNS } from "../limits.ts";
import type { ResultColumn } from "../sandbox/process.ts";
import { STORED_TYPES, type TypedColumn } from "../shape.ts";
import { foldCase, literal } from "../sql.ts";
import { columnTypeOf, WIDE_INTEGERS } from "../values.ts";

/** A column to store, and the SQL that makes its value from a row of the agent's SELECT. */
export type KeptColumn = TypedColumn & { value: string };

type Placed = ResultColumn & { position: string };

/** The columns to store from a SELECT's result: the row key, then the features. Refuses what can't be stored. */
export function keptColumns(result: ResultColumn[], roles: ColumnRoles): KeptColumn[] {
  const columns = result.map((column, at) => ({ ...column, position: `#${at + 1}` }));
  checkDistinct(columns);

  const target = columns.find((column) => isNamed(column, roles.target));
  if (target) {
    throw new DataError(
      `The column ${quote(target.name)} is named like the target. Leave it out: Consort joins the target back itself.`,
    );
  }
  const key = columns.find((column) => isNamed(column, ROW_KEY));
  if (!key || columnTypeOf(key.typeId) !== "integer") {
    throw new DataError(`The SELECT must keep the column ${ROW_KEY} of input, unchanged.`);
  }
  const features = columns.filter((column) => column !== key && !isNamed(column, roles.idColumn));
  const width = features.length + [roles.idColumn, roles.target].filter((name) => name !== undefined).length;
  if (width > MAX_COLUMNS) {
    throw new DataError(`The table would have ${width} columns, and may have at most ${MAX_COLUMNS}.`);
  }
  return asStored([{ ...key, name: ROW_KEY }, ...features]);
}

/** The error names only train columns, since the test half's column names could be derived from its values. */
export function checkSameColumns(train: TypedColumn[], test: TypedColumn[]): void {
  const differing = train.filter(({ name, type }, at) => test[at]?.name !== name || test[at].type !== type);
  if (differing.length === 0 && train.length === test.length) return;
  const which = differing.length > 0 ? `these differ: ${namesOf(differing)}` : "the test half has more";
  throw new DataError(`Both halves must come out with the same columns and types, and ${which}.`);
}

function checkDistinct(columns: ResultColumn[]): void {
  const last = new Map(columns.map((column) => [foldCase(column.name), column]));
  const repeated = columns.filter((column) => last.get(foldCase(column.name)) !== column);
  if (repeated.length === 0) return;
  throw new DataError(
    `These columns come out more than once, ignoring case: ${namesOf(repeated)}. ` +
      "To change a column, write SELECT * REPLACE (… AS name).",
  );
}

function asStored(columns: Placed[]): KeptColumn[] {
  const kept: KeptColumn[] = [];
  const refused: string[] = [];
  for (const column of columns) {
    const type = columnTypeOf(column.typeId);
    if (type) kept.push({ name: column.name, type, value: storedValue(column, type) });
    else refused.push(`${column.name} (${DuckDBTypeId[column.typeId]})`);
  }
  if (refused.length === 0) return kept;
  throw new DataError(
    `These columns can't be stored: ${list(refused)}. Give each part a column of its own, or cast to VARCHAR.`,
  );
}

function storedValue({ name, typeId, position }: Placed, type: TypedColumn["type"]): string {
  const value = `${position}::${STORED_TYPES[type]}`;
  if (type === "number" || type === "date" || type === "timestamp") {
    return `CASE WHEN isfinite(${value}) THEN ${value} END`;
  }
  if (!WIDE_INTEGERS.includes(typeId)) return value;
  const tooLarge = literal(`The column ${quote(name)} has an integer too large for 64 bits. Cast it to DOUBLE.`);
  return `CASE WHEN ${position} IS NOT NULL THEN coalesce(TRY_CAST(${position} AS BIGINT), error(${tooLarge})) END`;
}

function isNamed(column: ResultColumn, name: string | undefined): boolean {
  return name !== undefined && foldCase(column.name) === foldCase(name);
}

function namesOf(columns: { name: string }[]): string {
  return list([...new Set(columns.map(({ name }) => name))]);
}
