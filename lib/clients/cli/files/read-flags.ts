import type { Command } from "commander";
import { type Pairs, pairs, repeated, wholeNumber } from "../arguments.ts";

export type ReadFlags = {
  format?: string;
  encoding?: string;
  delimiter?: string;
  decimal?: string;
  dateOrder?: string;
  skip?: number;
  nullValue?: string[];
  type?: Pairs;
};

/** The flags of every command that reads a table. */
export function withReadFlags(command: Command, heading = "Reading:"): Command {
  return command
    .optionsGroup(heading)
    .option("--format <format>", "csv, tsv, jsonl or parquet (default: by the file's extension)")
    .option("--encoding <name>", "such as utf-16le or windows-1252 (default: utf-8)")
    .option("--delimiter <character>", "the character between fields, or tab")
    .option("--decimal <mark>", 'the decimal mark, "." or ","')
    .option("--date-order <order>", "dmy or mdy, for dates such as 01/02/2024")
    .option("--skip <lines>", "the number of lines above the header", wholeNumber(0))
    .option("--null-value <text>", "a text that means a missing value, such as NA; repeatable", repeated)
    .option("--type <column=type>", "integer, number, boolean, string, date or timestamp; repeatable", pairs("="));
}
