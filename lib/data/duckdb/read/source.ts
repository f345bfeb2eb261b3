import type { Choices } from "../../../store/dataset-options.ts";

export type Row = {
  line: number;
  /** One for each column, as the file spells it. Missing ones are null. */
  values: (string | null)[];
  /** Which values the format itself calls strings, so that JSON's "12" isn't taken for a number. */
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
