import type { DuckDBValue } from "@duckdb/node-api";
import { ROW_KEY } from "../../store/tables.ts";
import { withDatabase } from "./instance.ts";
import { presentValue, type TypedColumn } from "./shape.ts";
import { identifier, parquet } from "./sql.ts";
import type { Scalar } from "./values.ts";

/**
 * Whole columns of one half, by name, in the order of the row key. Missing values are null, integers are numbers
 * (rounded beyond 2^53), and dates and timestamps are ISO 8601 text.
 */
export async function readColumns(
  file: string,
  columns: TypedColumn[],
  scratchDir: string,
): Promise<Map<string, Scalar[]>> {
  if (columns.length === 0) return new Map();
  return withDatabase(scratchDir, async (connection) => {
    const values = columns.map(asScalar).join(", ");
    const result = await connection.run(`SELECT ${values} FROM ${parquet(file)} half ORDER BY half.${ROW_KEY}`);
    const read = columns.map(({ name }): [string, Scalar[]] => [name, []]);
    for await (const chunk of result) {
      for (const [at, [, column]] of read.entries()) {
        const vector = chunk.getColumnVector(at);
        for (let row = 0; row < vector.itemCount; row++) column.push(scalar(vector.getItem(row)));
      }
    }
    return new Map(read);
  });
}

/** DuckDB converts far faster than JavaScript would. */
function asScalar(column: TypedColumn): string {
  const name = identifier(column.name);
  switch (column.type) {
    case "integer":
      return `${name}::DOUBLE`;
    case "date":
      return `strftime(${name}, '%Y-%m-%d')`;
    case "timestamp":
      return `strftime(${name}, '%Y-%m-%dT%H:%M:%S.%gZ')`;
    default:
      return presentValue(column);
  }
}

function scalar(value: DuckDBValue): Scalar {
  if (value === null || typeof value === "number" || typeof value === "string" || typeof value === "boolean") {
    return value;
  }
  throw new Error("A column is not of the type that its table's shape records");
}
