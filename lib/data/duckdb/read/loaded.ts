import type { Choices, ReadOptions } from "../../../store/dataset-options.ts";
import type { Upload } from "./lines.ts";

/**
 * Each format is loaded into the table `loaded`: the typed columns, and under the row key each row's place. That is
 * its line (in Parquet, its number), plus this if it is from the test file.
 */
export const TEST_PLACES = 2 ** 40;

export type ColumnTypes = NonNullable<ReadOptions["types"]>;

export type LoadRequest = {
  /** The train file, and then the test file if there is one. */
  uploads: readonly [Upload, ...Upload[]];
  options: ReadOptions;
  scratchDir: string;
  /** Gives the declared types. Called as soon as the columns are known, so that a slip in a name doesn't wait for the rows. */
  checkColumns: (names: readonly string[]) => ColumnTypes;
};

export type Loaded = Omit<Choices, "format">;
