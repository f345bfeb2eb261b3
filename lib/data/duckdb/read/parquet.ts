import type { DuckDBConnection } from "@duckdb/node-api";
import { quote } from "../../../base/phrases.ts";
import { type Column, ROW_KEY } from "../../../store/tables.ts";
import { DataError } from "../files.ts";
import { STORED_TYPES } from "../shape.ts";
import { identifier, literal, parquet } from "../sql.ts";
import { inUtc } from "./conversion.ts";
import type { Upload } from "./lines.ts";
import { type Loaded, type LoadRequest, TEST_OFFSET } from "./loaded.ts";
import { checkNames, requireSameColumns } from "./names.ts";

/** Lists, structs and maps, which are kept as JSON text. JSON can't hold the bytes of a BLOB inside one. */
const NESTED = /^(?!.*\bBLOB[,)[])((STRUCT|MAP)\(.*|.*\])$/s;

/** The stored type for each DuckDB type. If `checked`, a column with a value that doesn't fit becomes text. */
const MAPPINGS: readonly { from: RegExp; type: Column["type"]; checked?: true }[] = [
  { from: /^(U?(TINYINT|SMALLINT|INTEGER)|BIGINT)$/, type: "integer" },
  { from: /^(UBIGINT|U?HUGEINT|DECIMAL\(\d+,0\))$/, type: "integer", checked: true },
  { from: /^(FLOAT|DOUBLE)$/, type: "number" },
  { from: /^DECIMAL\(\d+,\d+\)$/, type: "number", checked: true },
  { from: /^BOOLEAN$/, type: "boolean" },
  { from: /^DATE$/, type: "date" },
  { from: /^TIMESTAMP(_S|_MS| WITH TIME ZONE)?$/, type: "timestamp" },
  { from: /^TIMESTAMP_NS$/, type: "timestamp", checked: true },
  { from: /^(VARCHAR|JSON|UUID|INTERVAL|TIME(_NS| WITH TIME ZONE)?|"NULL")$/, type: "string" },
  { from: NESTED, type: "string" },
];
const MAX_DECIMAL_DIGITS = 38;

type Field = { name: string; sqlType: string; type: Column["type"]; checked?: true };
type Converted = { sql: string; note?: string };

/** Loads Parquet, keeping every value or refusing the file. */
export async function loadParquet(connection: DuckDBConnection, request: LoadRequest): Promise<Loaded> {
  const [train, test] = request.uploads;
  const fields = await fieldsOf(connection, train);
  const names = fields.map(({ name }) => name);
  const declared = new Map(Object.entries(request.checkColumns(names)));
  if (test) requireSameFields(fields, await fieldsOf(connection, test));

  const columns = names.map(identifier).join(", ");
  for (const [half, upload] of request.uploads.entries()) {
    const select = `SELECT ${half * TEST_OFFSET} + row_number() OVER () AS ${ROW_KEY}, ${columns} FROM ${parquet(upload.path)}`;
    const { rowsChanged } = await asParquet(upload, async () => {
      if (half === 0) await connection.run(`CREATE TABLE raw AS ${select} LIMIT 0`);
      return connection.run(`INSERT INTO raw ${select}`);
    });
    if (rowsChanged === 0) throw new DataError(`${upload.name} has no rows`);
  }

  const selected: string[] = [];
  const notes: string[] = [];
  for (const field of fields) {
    const { sql, note } = await convert(connection, field, declared.get(field.name));
    selected.push(`${sql} AS ${identifier(field.name)}`);
    if (note) notes.push(`Column ${quote(field.name)} ${note}`);
  }
  await connection.run(`CREATE VIEW loaded AS SELECT ${ROW_KEY}, ${selected.join(", ")} FROM raw`);
  return { notes };
}

async function fieldsOf(connection: DuckDBConnection, upload: Upload): Promise<Field[]> {
  const query = (sql: string): Promise<unknown[][]> =>
    asParquet(upload, async () => (await connection.runAndReadAll(sql)).getRows());
  const described = await query(`DESCRIBE FROM ${parquet(upload.path)}`);
  // A scan renames columns whose names clash, and rounds the widest decimals. The file's own schema shows both.
  const [, ...elements] = await query(
    `SELECT name, precision, num_children FROM parquet_schema(${literal(upload.path)})`,
  );
  const schema = columnsAmong(elements);
  const fields = described.map(([scannedName, scannedType], index): Field => {
    const { name, precision = 0 } = schema[index] ?? {};
    const sqlType = precision > MAX_DECIMAL_DIGITS ? `DECIMAL(${precision})` : String(scannedType);
    const mapping = MAPPINGS.find(({ from }) => from.test(sqlType));
    if (!mapping) {
      const problem = `column ${quote(String(scannedName))} has the type ${sqlType}, which a dataset can't hold`;
      throw new DataError(`${upload.name}: ${problem}. Flatten it, make it a string or remove it`);
    }
    return { name: String(name), sqlType, type: mapping.type, checked: mapping.checked };
  });
  checkNames(
    fields.map(({ name }) => name),
    upload.name,
  );
  return fields;
}

/** A schema lists each column's parts after it. `precision` is that of the widest decimal among them. */
function columnsAmong(elements: unknown[][]): { name: unknown; precision: number }[] {
  const columns: { name: unknown; precision: number }[] = [];
  let partsLeft = 0;
  for (const [name, precision, children] of elements) {
    if (partsLeft === 0) columns.push({ name, precision: 0 });
    else partsLeft -= 1;
    partsLeft += Number(children ?? 0);
    const column = columns.at(-1);
    if (column) column.precision = Math.max(column.precision, Number(precision ?? 0));
  }
  return columns;
}

function requireSameFields(train: readonly Field[], test: readonly Field[]): void {
  const types = new Map(test.map(({ name, sqlType }) => [name, sqlType]));
  requireSameColumns(
    train.map(({ name }) => name),
    [...types.keys()],
  );
  const odd = train.find(({ name, sqlType }) => types.get(name) !== sqlType);
  if (odd) {
    const problem = `Column ${quote(odd.name)} is ${odd.sqlType} in the train file but ${types.get(odd.name)} in the test file`;
    throw new DataError(`${problem}. Save both with one type`);
  }
}

async function convert(connection: DuckDBConnection, field: Field, declared?: Column["type"]): Promise<Converted> {
  const column = `raw.${identifier(field.name)}`;
  const firstWhere = async (condition: string): Promise<string | undefined> => {
    const sql = `SELECT CAST(${column} AS VARCHAR) FROM raw WHERE ${condition} ORDER BY ${ROW_KEY} LIMIT 1`;
    return (await connection.runAndReadAll(sql)).getRows()[0]?.[0]?.toString();
  };
  const type = declared ?? field.type;
  let value = column;
  let sqlType = field.sqlType;
  let note: string | undefined;

  if (NESTED.test(sqlType)) {
    value = `CAST(to_json(${column}) AS VARCHAR)`;
    [sqlType, note] = ["VARCHAR", "holds lists or objects, which are kept as JSON text"];
  } else if (sqlType === "TIMESTAMP WITH TIME ZONE") {
    [value, sqlType, note] = [inUtc(column), "TIMESTAMP", "has a time zone, so it was converted to UTC"];
  } else if (/^(FLOAT|DOUBLE)$/.test(sqlType) && type !== "string" && (await firstWhere(`isnan(${column})`))) {
    [value, note] = [`CASE WHEN NOT isnan(${column}) THEN ${column} END`, "holds NaN, which was read as missing"];
  }

  const mayLose = type !== "string" && (field.checked || type !== field.type);
  const lost =
    mayLose &&
    (await firstWhere(`TRY_CAST(TRY_CAST(${value} AS ${STORED_TYPES[type]}) AS ${sqlType}) IS DISTINCT FROM ${value}`));
  if (typeof lost !== "string") return { sql: `CAST(${value} AS ${STORED_TYPES[type]})`, note };
  const problem = `holds ${quote(lost)}, which doesn't fit the type ${type}`;
  if (declared) throw new DataError(`Column ${quote(field.name)} ${problem}, which --type gives it`);
  return { sql: `CAST(${value} AS VARCHAR)`, note: `${problem}, so it is text` };
}

/** DuckDB has no specific error for a damaged file, so any error not caused by the machine is blamed on the file. */
async function asParquet<T>(upload: Upload, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Error) || /^Out of Memory|No space left|No files found/.test(error.message)) throw error;
    const reason = error.message.split("\n")[0]?.replaceAll(upload.path, upload.name);
    throw new DataError(`${upload.name} can't be read as Parquet (${reason}). If it is text, pass --format`);
  }
}
