import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { ROW_KEY } from "../../store/tables.ts";
import { DataError } from "../files.ts";
import { identifier, literal } from "../sql.ts";
import { conversionOf } from "./conversion.ts";
import { openCsv } from "./csv.ts";
import { openJsonLines } from "./jsonl.ts";
import { DEFAULT_ENCODING, LONGEST_ROW, problemAt } from "./lines.ts";
import { type Loaded, type LoadRequest, TEST_PLACES } from "./loaded.ts";
import { requireSameColumns } from "./names.ts";
import { decimalOf } from "./notation.ts";
import { Profile } from "./profile.ts";
import type { TextSource } from "./source.ts";
import { typeColumn } from "./typing.ts";

/**
 * Loads CSV, TSV or JSON Lines. One pass checks the rows, profiles the columns and copies the text to a staging file
 * in one fixed dialect. DuckDB reads only that, so it has nothing to guess.
 */
export async function loadText(connection: DuckDBConnection, request: LoadRequest): Promise<Loaded> {
  const { uploads, options, scratchDir } = request;
  const isJson = options.format === "jsonl";
  const open = isJson ? openJsonLines : openCsv;
  const train = await open(uploads[0], options);
  const test = uploads[1] && (await open(uploads[1], options));
  request.checkColumns(train.columns);
  if (test) requireSameColumns(train.columns, test.columns);
  const sources = test ? [train, test] : [train];

  const declared = new Map(Object.entries(options.types ?? {}));
  const profiles = train.columns.map((name) => new Profile(name, declared.get(name)));
  const staging = join(scratchDir, "staging.csv");
  await pipeline(stage(sources, profiles), createWriteStream(staging));

  const commaSeparated = sources.every(({ choices }) => choices.delimiter === ",");
  const decimal = isJson ? "." : (options.decimal ?? decimalOf(profiles, commaSeparated));
  const columns = profiles.map((profile) => ({ profile, typing: typeColumn(profile, decimal, options.dateOrder) }));
  const selected = columns.map(
    ({ profile, typing }, index) =>
      `${conversionOf(`staged.c${index}`, profile, typing)} AS ${identifier(profile.name)}`,
  );
  await connection.run(
    `CREATE TABLE loaded AS SELECT staged.place AS ${ROW_KEY}, ${selected.join(", ")}
     FROM ${scanOf(staging, profiles.length)} AS staged`,
  );
  await rm(staging);

  return {
    ...train.choices,
    encoding: options.encoding ?? DEFAULT_ENCODING,
    ...(isJson ? {} : { decimal }),
    blankRows: train.choices.blankRows + (test?.choices.blankRows ?? 0),
    notes: [...sources.flatMap(({ choices }) => choices.notes), ...columns.flatMap(({ typing }) => typing.notes)],
  };
}

async function* stage(sources: readonly TextSource[], profiles: readonly Profile[]): AsyncGenerator<string> {
  for (const [half, { name, columns, rows }] of sources.entries()) {
    const layout = profiles.map((profile) => ({ profile, index: columns.indexOf(profile.name) }));
    let count = 0;
    for await (const batch of rows) {
      const lines = batch.map(({ line, values, strings }) => {
        const fields = [String(half * TEST_PLACES + line)];
        for (const { profile, index } of layout) {
          const value = values[index] ?? null;
          if (value !== null) profile.add(value, strings?.[index] ?? false, name, line);
          fields.push(value === null ? "" : fieldOf(value));
        }
        const text = `${fields.join(",")}\n`;
        if (text.length > LONGEST_ROW) throw problemAt(name, line, `the row is longer than ${LONGEST_ROW} characters`);
        return text;
      });
      count += lines.length;
      yield lines.join("");
    }
    if (count === 0) throw new DataError(`${name} has a header but no rows`);
  }
}

function fieldOf(value: string): string {
  const isPlain = value.length === 1 ? value > "," : /^[-\w.:]+$/.test(value);
  return isPlain ? value : `"${value.replaceAll('"', '""')}"`;
}

function scanOf(staging: string, width: number): string {
  const columns = Array.from({ length: width }, (_, index) => `c${index}: 'VARCHAR'`);
  // A character takes at most three bytes.
  const longest = 3 * LONGEST_ROW;
  return `read_csv(${literal(staging)}, columns = {place: 'BIGINT', ${columns.join(", ")}}, auto_detect = false,
    header = false, delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false,
    max_line_size = ${longest}, buffer_size = ${2 * longest}, parallel = false, hive_partitioning = false)`;
}
