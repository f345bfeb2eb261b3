import type { ReadOptions } from "../../../store/dataset-options.ts";
import { DataError } from "../files.ts";
import { kindOf } from "./kinds.ts";
import { linesOf, MAX_ROW_LENGTH, type Upload } from "./lines.ts";
import { type CsvRecord, isBlank, RecordParser } from "./records.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const SAMPLE_LINES = 1000;

/** A delimited file's delimiter and header. Only these are guessed from a sample; every row is then checked. */
export type Layout = {
  delimiter: string;
  header: CsvRecord;
  /** Lines that were taken for a title. */
  title: CsvRecord[];
  /** A later line that looks more like the header than `header` does. */
  likelierHeader?: number;
};

/** The sample parsed with one delimiter. `width` is the commonest field count above 1, and `votes` its frequency. */
type Trial = { delimiter: string; records: CsvRecord[]; width: number; votes: number; error?: DataError };

export async function layoutOf(upload: Upload, options: ReadOptions): Promise<Layout> {
  const skip = options.skip ?? 0;
  const lines = await sample(upload, options.encoding, skip);
  const trials = delimitersFor(options).map((delimiter) => readAs(upload, lines, delimiter, skip));
  const { delimiter, records, width, error } = bestOf(upload, trials);

  const [first] = records;
  if (!first) throw error ?? new DataError(`${upload.name} is empty${skip > 0 ? ` after --skip ${skip}` : ""}`);
  const full = records.find(({ fields }) => fields.length === width && filled(fields) > 1 && fields.every(isName));
  if (!full || full === first) return { delimiter, header: first, title: [] };

  // Title lines have one cell each. Typed values must follow the header, or they could be rows of an all-text table.
  const title = records.filter(({ line }) => line < full.line);
  const isTitle =
    options.skip === undefined &&
    title.length <= records.length - title.length &&
    title.every(({ fields }) => filled(fields) === 1) &&
    records.some(({ line, fields }) => line > full.line && fields.length === width && !fields.every(isName));
  return isTitle
    ? { delimiter, header: full, title }
    : { delimiter, header: first, title: [], likelierHeader: fitsBetter(full, first) ? full.line : undefined };
}

function delimitersFor({ delimiter, format }: ReadOptions): string[] {
  if (delimiter === undefined) return format === "tsv" ? ["\t", ",", ";", "|"] : DELIMITERS;
  return [delimiter.length > 1 ? "\t" : delimiter];
}

async function sample(upload: Upload, encoding: string | undefined, skip: number): Promise<string[]> {
  const lines: string[] = [];
  let seen = 0;
  let size = 0;
  for await (const batch of linesOf(upload, encoding)) {
    for (const line of batch) {
      if (seen++ < skip) continue;
      lines.push(line);
      size += line.length + 1;
      if (size > 2 * MAX_ROW_LENGTH || (lines.length >= SAMPLE_LINES && line !== "")) return lines;
    }
  }
  return lines;
}

function readAs(upload: Upload, lines: readonly string[], delimiter: string, skip: number): Trial {
  const parser = new RecordParser(upload.name, delimiter, skip);
  const trial: Trial = { delimiter, records: [], width: 1, votes: 0 };
  const counts = new Map<number, number>();
  try {
    for (const line of lines) {
      const record = parser.take(line);
      if (!record || isBlank(record.fields)) continue;
      trial.records.push(record);
      const width = record.fields.length;
      const votes = (counts.get(width) ?? 0) + 1;
      counts.set(width, votes);
      if (width > 1 && votes > trial.votes) Object.assign(trial, { width, votes });
    }
    parser.finish();
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    trial.error = error;
  }
  return trial;
}

/** Picks the delimiter under which most rows agree in width. If none splits the header or most rows, one column. */
function bestOf(upload: Upload, trials: readonly Trial[]): Trial {
  const fitsHeader = ({ records, width }: Trial): boolean => records[0]?.fields.length === width;
  const score = (trial: Trial): number => trial.votes + (fitsHeader(trial) ? 0.5 : 0);
  const [best, second] = trials
    .filter(({ records, votes }) => (records[0]?.fields.length ?? 0) > 1 || votes > records.length / 2)
    .sort((a, b) => score(b) - score(a));
  if (best && second && score(best) === score(second)) {
    const both = [best, second].map(({ delimiter }) => JSON.stringify(delimiter)).join(" or by ");
    throw new DataError(`${upload.name}: the fields could be separated by ${both}. Say which with --delimiter`);
  }
  const chosen = best ?? trials[0];
  if (!chosen) throw new Error("No delimiter was tried");
  return chosen;
}

function fitsBetter(later: CsvRecord, first: CsvRecord): boolean {
  return later.fields.length !== first.fields.length || filled(later.fields) > filled(first.fields);
}

function filled(fields: readonly string[]): number {
  return fields.filter((field) => field !== "").length;
}

function isName(field: string): boolean {
  return field === "" || kindOf(field) === "text";
}
