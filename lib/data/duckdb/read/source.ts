import type { Choices } from "../../../store/dataset-options.ts";

export type Row = {
  line: number;
  /** One for each column, as the file spells it. Missing ones are null. */
  values: (string | null)[];
  /** Which values are quoted JSON strings, so that "12" isn't read as a number. */
  strings?: boolean[];
};

/** A text file as a table of untyped values. */
export type TextSource = {
  /** What messages call the file. */
  name: string;
  columns: string[];
  rows: AsyncIterable<Row[]>;
  /** Complete once `rows` has been read. */
  choices: Required<Pick<Choices, "blankRows" | "notes">> & Pick<Choices, "delimiter" | "skippedLines">;
};
