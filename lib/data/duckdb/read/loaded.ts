import type { Choices, ReadOptions } from "../../../store/dataset-options.ts";
import type { Upload } from "./lines.ts";

/**
 * Each format is loaded into the table `loaded`, with the typed columns and, in the row key column, each row's place:
 * its line number (row number in Parquet), plus this offset if it is from the test file.
 */
export const TEST_OFFSET = 2 ** 40;

export type ColumnTypes = NonNullable<ReadOptions["types"]>;

export type LoadRequest = {
  /** The train file, and then the test file if there is one. */
  uploads: readonly [Upload, ...Upload[]];
  options: ReadOptions;
  scratchDir: string;
  /** Returns the declared types. Called before any rows are read, so that a mistyped column name fails fast. */
  checkColumns: (names: readonly string[]) => ColumnTypes;
};

export type Loaded = Omit<Choices, "format">;
