import { literal } from "../sql.ts";
import { MAX_ROW_LENGTH } from "./lines.ts";

const NEWLINE = 0x0a;
const COMMA = 0x2c;
const TILDE = 0x7e;
/** A UTF-16 code unit takes at most this many bytes in UTF-8, and a doubled quote takes two. */
const BYTES_PER_CHARACTER = 3;

/**
 * Writes rows in one fixed CSV dialect, so that DuckDB has nothing to guess. It fills a buffer, because joining the
 * tens of millions of short strings in a wide table takes several times as long.
 */
export class Staging {
  #bytes = Buffer.allocUnsafe(1 << 16);
  #size = 0;
  #rowLength = 0;
  #hasLineBreaks = false;

  /** In characters, so far. */
  get rowLength(): number {
    return this.#rowLength;
  }

  startRow(place: number): void {
    this.#rowLength = 0;
    this.#put(String(place));
  }

  /** A missing value is an empty field, and the empty string a quoted one. */
  add(value: string | null): void {
    this.#bytes[this.#size++] = COMMA;
    if (value === null) this.#reserve(0);
    else this.#put(value);
  }

  endRow(): void {
    this.#bytes[this.#size++] = NEWLINE;
  }

  /** The bytes written since the last call. */
  drain(): Buffer {
    const bytes = Buffer.from(this.#bytes.subarray(0, this.#size));
    this.#size = 0;
    return bytes;
  }

  /** SQL that reads the drained bytes back from `path`, as `place` and the text columns `c0`, `c1`, … */
  scan(path: string, width: number): string {
    const columns = Array.from({ length: width }, (_, index) => `c${index}: 'VARCHAR'`);
    const longest = BYTES_PER_CHARACTER * MAX_ROW_LENGTH;
    // A parallel scan has to guess where rows start if values hold line breaks.
    return `read_csv(${literal(path)}, columns = {place: 'BIGINT', ${columns.join(", ")}}, auto_detect = false,
      header = false, delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false,
      max_line_size = ${longest}, buffer_size = ${2 * longest}, parallel = ${!this.#hasLineBreaks},
      hive_partitioning = false)`;
  }

  #put(value: string): void {
    this.#reserve(value.length);
    const bytes = this.#bytes;
    let at = 0;
    for (; at < value.length; at++) {
      const code = value.charCodeAt(at);
      if (code <= COMMA || code > TILDE) break;
      bytes[this.#size + at] = code;
    }
    if (at > 0 && at === value.length) {
      this.#size += at;
    } else {
      this.#hasLineBreaks ||= /[\r\n]/.test(value);
      this.#size += bytes.write(`"${value.replaceAll('"', '""')}"`, this.#size);
    }
  }

  /** Makes room for a value, its quotes and the separator after it. */
  #reserve(characters: number): void {
    this.#rowLength += characters + 1;
    const needed = this.#size + BYTES_PER_CHARACTER * (characters + 1);
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * needed);
  }
}
