import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { ROW_KEY } from "../../../store/tables.ts";
import { DataError } from "../files.ts";
import { identifier } from "../sql.ts";
import { conversionOf } from "./conversion.ts";
import { openCsv } from "./csv.ts";
import { openJsonLines } from "./jsonl.ts";
import { DEFAULT_ENCODING, MAX_ROW_LENGTH, problemAt } from "./lines.ts";
import { type Loaded, type LoadRequest, TEST_OFFSET } from "./loaded.ts";
import { requireSameColumns } from "./names.ts";
import { decimalOf } from "./notation.ts";
import { Profile } from "./profile.ts";
import type { Row, TextSource } from "./source.ts";
import { Staging } from "./staging.ts";
import { typeColumn } from "./typing.ts";

/** Loads CSV, TSV or JSON Lines. One pass checks the rows, profiles the columns and stages the text for DuckDB. */
export async function loadText(connection: DuckDBConnection, request: LoadRequest): Promise<Loaded> {
  const { uploads, options, scratchDir } = request;
  const isJson = options.format === "jsonl";
  const open = isJson ? openJsonLines : openCsv;
  const train = await open(uploads[0], options);
  const test = uploads[1] && (await open(uploads[1], options));
  const declared = new Map(Object.entries(request.checkColumns(train.columns)));
  if (test) requireSameColumns(train.columns, test.columns);
  const sources = test ? [train, test] : [train];

  const profiles = train.columns.map((name) => new Profile(name, declared.get(name)));
  const staging = new Staging();
  const path = join(scratchDir, "staging.csv");
  await pipeline(stage(sources, profiles, staging), createWriteStream(path));

  const commaSeparated = sources.every(({ choices }) => choices.delimiter === ",");
  const decimal = isJson ? "." : (options.decimal ?? decimalOf(profiles, commaSeparated));
  const columns = profiles.map((profile) => ({ profile, typing: typeColumn(profile, decimal, options.dateOrder) }));
  const selected = columns.map(
    ({ profile, typing }, index) =>
      `${conversionOf(`staged.c${index}`, profile, typing)} AS ${identifier(profile.name)}`,
  );
  await connection.run(
    `CREATE TABLE loaded AS SELECT staged.place AS ${ROW_KEY}, ${selected.join(", ")}
     FROM ${staging.scan(path, profiles.length)} AS staged`,
  );
  await rm(path);

  return {
    ...train.choices,
    encoding: options.encoding ?? DEFAULT_ENCODING,
    ...(isJson ? {} : { decimal }),
    blankRows: train.choices.blankRows + (test?.choices.blankRows ?? 0),
    notes: [...sources.flatMap(({ choices }) => choices.notes), ...columns.flatMap(({ typing }) => typing.notes)],
  };
}

async function* stage(
  sources: readonly TextSource[],
  profiles: readonly Profile[],
  staging: Staging,
): AsyncGenerator<Buffer> {
  for (const [half, { name, columns, rows }] of sources.entries()) {
    const layout = profiles.map((profile) => ({ profile, index: columns.indexOf(profile.name) }));
    const stageRow = ({ line, values, strings }: Row): void => {
      staging.startRow(half * TEST_OFFSET + line);
      for (const { profile, index } of layout) {
        const value = values[index] ?? null;
        if (value !== null) profile.add(value, strings?.[index] ?? false, name, line);
        staging.add(value);
      }
      staging.endRow();
      if (staging.rowLength > MAX_ROW_LENGTH)
        throw problemAt(name, line, `the row is longer than ${MAX_ROW_LENGTH} characters`);
    };
    let count = 0;
    for await (const batch of rows) {
      for (const row of batch) stageRow(row);
      count += batch.length;
      yield staging.drain();
    }
    if (count === 0) throw new DataError(`${name} has a header but no rows`);
  }
}
