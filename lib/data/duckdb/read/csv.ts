import { quote } from "../../../base/phrases.ts";
import type { ReadOptions } from "../../../store/dataset-options.ts";
import { kindOf } from "./kinds.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { linesOf, problemAt, type Upload } from "./lines.ts";
import { checkNames } from "./names.ts";
import { type CsvRecord, isBlank, RecordParser } from "./records.ts";
import type { Row, TextSource } from "./source.ts";

/** Every line after the header is part of a row, counted as blank, or an error. */
export async function openCsv(upload: Upload, options: ReadOptions): Promise<TextSource> {
  const layout = await layoutOf(upload, options);
  const { delimiter, header } = layout;
  const columns = columnsOf(upload, layout);
  const skippedLines = header.line - 1;
  const choices = { delimiter, skippedLines, blankRows: 0, notes: notesOn(upload, layout, columns) };
  const nullValues = new Set(options.nullValues);
  const isMissing = (field: string): boolean => field.length === 0 || (nullValues.size > 0 && nullValues.has(field));

  async function* rows(): AsyncGenerator<Row[]> {
    const parser = new RecordParser(upload.name, delimiter, skippedLines);
    let seen = 0;
    let last = header;
    for await (const lines of linesOf(upload, options.encoding)) {
      const batch: Row[] = [];
      for (const line of lines) {
        const record = seen++ < skippedLines ? undefined : parser.take(line);
        if (!record || record.line === header.line) continue;
        if (isBlank(record.fields)) {
          choices.blankRows += 1;
          continue;
        }
        last = record;
        const values: Row["values"] = fieldsOf(upload, layout, columns.length, record);
        for (let at = 0; at < values.length; at++) if (isMissing(values[at] ?? "")) values[at] = null;
        batch.push({ line: record.line, values });
      }
      yield batch;
    }
    parser.finish();
    if (/^(grand )?(totals?|sum)\b/i.test(last.fields.find(Boolean) ?? "")) {
      choices.notes.push(`${upload.name}, line ${last.line}: this looks like a row of totals, but was read as data`);
    }
    if (parser.trimmed) choices.notes.push(`${upload.name}: spaces around unquoted fields were removed`);
  }

  return { name: upload.name, columns, rows: rows(), choices };
}

/** Spreadsheets save unused columns on the right as empty fields. Those aren't columns. */
function columnsOf(upload: Upload, layout: Layout): string[] {
  const names = layout.header.fields.map((field) => field.trim());
  const columns = names.slice(0, Math.max(1, names.findLastIndex((name) => name !== "") + 1));
  checkNames(columns, `${upload.name}, line ${layout.header.line}`, skipAdvice(layout));
  return columns;
}

function fieldsOf(upload: Upload, layout: Layout, width: number, { line, fields }: CsvRecord): string[] {
  const { header, delimiter } = layout;
  if (fields.length < width || (fields.length !== header.fields.length && fields.length !== width)) {
    const advice =
      skipAdvice(layout) ||
      `. Mend the row, quoting any field that holds ${JSON.stringify(delimiter)}, or check --delimiter and --skip`;
    const count = `${fields.length} ${fields.length === 1 ? "field" : "fields"}`;
    const problem = `the row has ${count}, but the header on line ${header.line} has ${header.fields.length}`;
    throw problemAt(upload.name, line, problem + advice);
  }
  if (fields.length > width && !isBlank(fields.slice(width))) {
    const position = fields.findIndex((field, index) => index >= width && field !== "") + 1;
    const problem = `column ${position} has a value, but no name in the header on line ${header.line}`;
    throw problemAt(upload.name, line, problem + (skipAdvice(layout) || ". Name it, or check --skip"));
  }
  if (
    width > 1 &&
    fields.every((field, index) => field === header.fields[index]) &&
    kindOf(fields[0] ?? "") === "text"
  ) {
    throw problemAt(upload.name, line, "the row repeats the header. Remove it");
  }
  return fields.length > width ? fields.slice(0, width) : fields;
}

function skipAdvice({ likelierHeader }: Layout): string {
  return likelierHeader ? `. If the header is on line ${likelierHeader}, pass --skip ${likelierHeader - 1}` : "";
}

function notesOn({ name }: Upload, { header, title }: Layout, columns: readonly string[]): string[] {
  const notes = title.map(({ line, fields }) => `${name}, line ${line}: skipped ${quote(fields.join(""))} as a title`);
  if (columns.length === 1) notes.push(`${name} was read as one column. If it has more, pass --delimiter`);
  else if (columns.length < header.fields.length) notes.push(`${name}: empty columns on the right were left out`);
  const value = columns.find((column) => !["text", "marker"].includes(kindOf(column)));
  if (value !== undefined) {
    notes.push(`${name}, line ${header.line}: ${quote(value)} was taken for a column's name. Is this line the header?`);
  }
  return notes;
}
