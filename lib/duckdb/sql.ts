/** A table's or a column's name as SQL, whatever characters it has. */
export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Text as a SQL string. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A Parquet file as a table. A folder named like `a=1` adds no column to it. */
export function parquet(file: string): string {
  return `read_parquet(${literal(file)}, hive_partitioning = false)`;
}
