import { z } from "zod";

/** The key that every stored row has: a BIGINT, unique across both halves. */
export const ROW_KEY = "_row";

export const columnSchema = z
  .object({
    name: z.string(),
    type: z.enum(["integer", "number", "boolean", "string", "date", "timestamp"]),
    missing: z.number().int(),
  })
  .meta({ id: "Column" });
export type Column = z.infer<typeof columnSchema>;

/** What a table holds. An unsplit one is all train half. `columns` leaves out the row key, and counts both halves. */
export const tableShapeSchema = z.object({
  rows: z.object({ train: z.number().int(), test: z.number().int().optional() }),
  columns: z.array(columnSchema),
});
export type TableShape = z.infer<typeof tableShapeSchema>;

/** Columns that are never features. */
export const columnRolesSchema = z.object({ target: z.string().optional(), idColumn: z.string().optional() });
export type ColumnRoles = z.infer<typeof columnRolesSchema>;

const fileSchema = z.object({ blob: z.string(), sha256: z.string() });

/** One immutable version of a table: a Parquet file for each half. */
export const storedTableSchema = tableShapeSchema.extend({
  ...columnRolesSchema.shape,
  train: fileSchema,
  test: fileSchema.optional(),
});
export type StoredTable = z.infer<typeof storedTableSchema>;

/** The table as an export has it: described and hashed, but with no file to read. */
export function withoutFiles({ train, test, ...table }: StoredTable): StoredTable {
  return { ...table, train: { ...train, blob: "" }, test: test && { ...test, blob: "" } };
}

export function hasNoFiles({ train, test }: StoredTable): boolean {
  return !train.blob && !test?.blob;
}

/** An integer target with at most this many values is taken for classes, in splitting and in scoring alike. */
export const MAX_INTEGER_CLASSES = 20;
