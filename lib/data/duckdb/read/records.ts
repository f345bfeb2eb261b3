import { MAX_ROW_LENGTH, problemAt } from "./lines.ts";

/** `line` is where the row starts. */
export type CsvRecord = { line: number; fields: string[] };

/**
 * Turns lines into records as RFC 4180 says, except that spaces around a field are not part of it unless they are
 * inside its quotes, and that a quote within an unquoted field (`5" nail`) is text.
 */
export class RecordParser {
  readonly #name: string;
  readonly #delimiter: string;
  #line: number;
  /** A record whose last field has an opening quote, and no closing one so far. */
  #open: { record: CsvRecord; text: string } | undefined;
  trimmed = false;

  constructor(name: string, delimiter: string, linesAbove: number) {
    this.#name = name;
    this.#delimiter = delimiter;
    this.#line = linesAbove;
  }

  /** Takes the next line, and returns the record that it completes, if any. */
  take(text: string): CsvRecord | undefined {
    this.#line += 1;
    const record = this.#open?.record ?? { line: this.#line, fields: [] };
    for (let start = 0; start <= text.length; ) {
      let end = text.indexOf(this.#delimiter, start);
      if (end < 0) end = text.length;
      const raw = text.slice(start, end);
      const field = raw.trim();
      if (this.#open || field.startsWith('"')) {
        const after = this.#takeQuoted(record, text, this.#open ? start : text.indexOf('"', start) + 1);
        if (after === undefined) return undefined;
        end = after;
      } else {
        this.trimmed ||= field.length < raw.length;
        record.fields.push(field);
      }
      start = end + 1;
    }
    return record;
  }

  finish(): void {
    if (this.#open) throw problemAt(this.#name, this.#open.record.line, "a quote opens and is never closed");
  }

  /** Returns where the field ends, or nothing if it goes on in the next line. */
  #takeQuoted(record: CsvRecord, text: string, start: number): number | undefined {
    let close = text.indexOf('"', start);
    while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
    const value = (this.#open?.text ?? "") + text.slice(start, close < 0 ? undefined : close).replaceAll('""', '"');
    if (close < 0) {
      this.#open = { record, text: `${value}\n` };
      if (value.length > MAX_ROW_LENGTH) this.finish();
      return undefined;
    }
    const next = text.indexOf(this.#delimiter, close + 1);
    const end = next < 0 ? text.length : next;
    if (text.slice(close + 1, end).trim() !== "") {
      const opened = record.line < this.#line ? ` (the row starts on line ${record.line})` : "";
      throw problemAt(
        this.#name,
        this.#line,
        `text follows a closing quote${opened}. Write a quote inside quotes as "", or check --delimiter`,
      );
    }
    this.#open = undefined;
    record.fields.push(value);
    return end;
  }
}

export function isBlank(fields: readonly string[]): boolean {
  return fields.every((field) => field === "");
}
