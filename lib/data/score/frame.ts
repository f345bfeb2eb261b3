import type { Column } from "../../store/tables.ts";

/** Dates and timestamps are ISO 8601 text or milliseconds since 1970. */
export type Value = number | string | boolean | null;

export interface FrameColumn {
  name: string;
  type: Column["type"];
  values: Value[];
}

/** One half of a table in memory, column by column. */
export interface Frame {
  columns: FrameColumn[];
  rows: number;
}

export type Row = Record<string, Value>;

export function rowAt(frame: Frame, index: number): Row {
  return Object.fromEntries(frame.columns.map(({ name, values }) => [name, values[index] ?? null]));
}

export function rowsOf(frame: Frame): Row[] {
  return Array.from({ length: frame.rows }, (_, index) => rowAt(frame, index));
}

/** NaN and the infinities count as blank, as no estimator can use them. */
export function isBlank(value: Value | undefined): boolean {
  return value === null || value === undefined || (typeof value === "number" && !Number.isFinite(value));
}
