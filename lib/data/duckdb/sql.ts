export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A Parquet file as a table. A folder named like `a=1` adds no column to it. */
export function parquet(file: string): string {
  return `read_parquet(${literal(file)}, hive_partitioning = false)`;
}

/** Normalises a name as DuckDB compares it: ignoring case, even in quotes, but only for A to Z. */
export function foldCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** A row group is held in memory whole, so the wider the table, the fewer rows it gets. */
const CELLS_PER_ROW_GROUP = 4_000_000;
const USUAL_ROW_GROUP = 122_880;

/** A statement that writes a SELECT of about `width` columns as Parquet. */
export function copyToParquet(select: string, file: string, width: number): string {
  const rows = Math.min(USUAL_ROW_GROUP, Math.ceil(CELLS_PER_ROW_GROUP / width));
  return `COPY (${select}) TO ${literal(file)} (FORMAT parquet, ROW_GROUP_SIZE ${rows}, USE_TMP_FILE false)`;
}
