import { z } from "zod";
import { isObject } from "../../../base/json.ts";
import { advice, list, quote } from "../../../base/phrases.ts";
import { DataError } from "../files.ts";
import { foldCase, literal } from "../sql.ts";
import type { DatabaseProcess } from "./process.ts";

const MAX_SQL_LENGTH = 500_000;

/** The allowed table functions. Others read files, change settings, reveal paths, or run SQL from a string. */
const TABLE_FUNCTIONS = ["range", "generate_series", "unnest", "json_each", "json_tree"];

/** These reveal paths, or accept SQL in a string, which can't be checked. */
const REFUSED_FUNCTIONS = ["current_setting", "current_query", "pg_get_viewdef", "json_serialize_plan"];

const QUOTE_NAMES = ' (a name with ":" or "-" in it needs double quotes)';

const parsedSchema = z.discriminatedUnion("error", [
  z.object({ error: z.literal(false), statements: z.array(z.unknown()) }),
  z.object({
    error: z.literal(true),
    error_type: z.string(),
    error_message: z.string(),
    position: z.coerce.number().optional(),
  }),
]);
const tableSchema = z.object({ schema_name: z.string().optional(), table_name: z.string() });
const callSchema = z.object({ function_name: z.string() });
const withClauseSchema = z.object({ map: z.array(z.object({ key: z.string(), value: z.unknown() })) });

/** Checks that `sql` is one SELECT over nothing but the `known` tables, and says which it reads. It runs none of it. */
export async function checkSelect(database: DatabaseProcess, sql: string, known: string[]): Promise<Set<string>> {
  const byFoldedName = new Map(known.map((name) => [foldCase(name), name]));
  const named = tablesOf(await parse(database, sql)).map((name) => {
    const table = byFoldedName.get(foldCase(name));
    if (table !== undefined) return table;
    // Without quotes, dataset:x means the table x under the alias dataset.
    const hint = known.some((other) => other.endsWith(`:${name}`)) ? QUOTE_NAMES : "";
    throw new DataError(`There is no table ${quote(name)}; ${advice(name, known, "tables")}${hint}`);
  });
  return new Set(named);
}

async function parse(database: DatabaseProcess, sql: string): Promise<unknown> {
  if (sql.length > MAX_SQL_LENGTH) throw new DataError(`The SQL is longer than ${MAX_SQL_LENGTH} characters.`);
  if (sql.includes("\0")) throw new DataError("The SQL has a NUL character in it. Write chr(0) instead.");

  const json = (await database.run(`SELECT json_serialize_sql(${literal(sql)})`))[0]?.[0] ?? "";
  // DuckDB writes a constant such as 1e999 as a bare Infinity, which is not JSON.
  const parsed = parsedSchema.parse(JSON.parse(json.replace(/"value":-?Infinity/g, '"value":null')));
  if (!parsed.error) {
    if (parsed.statements.length === 1) return parsed.statements[0];
    throw new DataError(`Exactly one SELECT is allowed, and this is ${parsed.statements.length} statements.`);
  }
  if (parsed.error_type === "parser") {
    const where = parsed.position === undefined ? "" : `, at character ${parsed.position + 1}`;
    const hint = /[:-]"$/.test(parsed.error_message) ? QUOTE_NAMES : "";
    throw new DataError(`Parser Error: ${parsed.error_message}${where}${hint}`);
  }
  const hint = /\bpivot/i.test(sql) ? " A PIVOT must list its values: ON colour IN ('red', 'blue')." : "";
  throw new DataError(`Exactly one SELECT is allowed, and no other kind of statement.${hint}`);
}

function tablesOf(statement: unknown): string[] {
  try {
    return tablesIn(statement, []);
  } catch (error) {
    throw error instanceof RangeError ? new DataError("The SQL nests too deeply. Split it into smaller steps.") : error;
  }
}

/** The tables that part of a syntax tree reads, apart from `ctes`, which a WITH has defined for that part. */
function tablesIn(node: unknown, ctes: string[]): string[] {
  if (Array.isArray(node)) return node.flatMap((child) => tablesIn(child, ctes));
  if (!isObject(node)) return [];
  checkCall(node);

  const tables: string[] = [];
  const inScope = [...ctes];
  const { cte_map: withClause, ...children } = node;
  for (const { key, value } of withClause ? withClauseSchema.parse(withClause).map : []) {
    tables.push(...tablesIn(value, inScope));
    inScope.push(foldCase(key));
  }
  for (const [field, child] of Object.entries(children)) {
    const recurs = node.type === "RECURSIVE_CTE_NODE" && field === "right";
    tables.push(...tablesIn(child, recurs ? [...inScope, foldCase(String(node.cte_name))] : inScope));
  }
  if (node.type === "SHOW_REF" && !node.query) tables.push(`SHOW ${tableSchema.parse(node).table_name}`);
  if (node.type === "BASE_TABLE") {
    const { schema_name: schema, table_name: name } = tableSchema.parse(node);
    if (schema) tables.push(`${schema}.${name}`);
    else if (!inScope.includes(foldCase(name))) tables.push(name);
  }
  return tables;
}

function checkCall(node: Record<string, unknown>): void {
  if (node.class === "PARAMETER") throw new DataError("The SQL can't have parameters. Write the values out.");
  if (node.class === "FUNCTION") {
    const name = foldCase(callSchema.parse(node).function_name);
    if (REFUSED_FUNCTIONS.includes(name)) throw new DataError(`The function ${quote(name)} is not allowed.`);
  }
  if (node.type === "TABLE_FUNCTION") {
    const name = foldCase(callSchema.parse(node.function).function_name);
    if (TABLE_FUNCTIONS.includes(name)) return;
    throw new DataError(`The table function ${quote(name)} is not allowed; only ${list(TABLE_FUNCTIONS)} are.`);
  }
}
