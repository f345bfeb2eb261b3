import { createReadStream } from "node:fs";
import { TextDecoder } from "node:util";
import { DataError } from "../files.ts";

/** In characters. It bounds the memory that a file without line ends, or with an unclosed quote, can take. */
export const MAX_ROW_LENGTH = 4_000_000;

export const DEFAULT_ENCODING = "utf-8";

/** A file on this machine, and what messages call it. */
export type Upload = { path: string; name: string };

export function problemAt(name: string, line: number, problem: string): DataError {
  return new DataError(`${name}, line ${line}: ${problem}`);
}

/** The file's lines in batches, without a byte-order mark or line ends, whether those are LF, CRLF or CR. */
export async function* linesOf(upload: Upload, encoding: string = DEFAULT_ENCODING): AsyncGenerator<string[]> {
  let count = 0;
  let rest = "";
  let endedInReturn = false;
  for await (const text of decode(upload, encoding)) {
    const lines = (endedInReturn && text.startsWith("\n") ? text.slice(1) : text).split(/\r\n?|\n/);
    endedInReturn = text.endsWith("\r");
    lines[0] = rest + lines[0];
    if (lines[0].length > MAX_ROW_LENGTH) {
      throw problemAt(upload.name, count + 1, `the line is longer than ${MAX_ROW_LENGTH} characters`);
    }
    rest = lines.pop() ?? "";
    count += lines.length;
    yield lines;
  }
  if (rest !== "") yield [rest];
}

async function* decode(upload: Upload, encoding: string): AsyncGenerator<string> {
  const decoder = decoderFor(encoding);
  const notText = (reason: string): DataError =>
    new DataError(
      `${upload.name} is not ${encoding} text: ${reason}. Name its encoding with --encoding, such as windows-1252 or ` +
        "utf-16le, or its format with --format",
    );
  try {
    for await (const bytes of createReadStream(upload.path)) {
      // Without `stream`, Node 20 reads windows-1252 as Latin-1, which has no euro sign or curly quotes.
      const text = decoder.decode(bytes, { stream: true });
      if (text.includes("\0")) throw notText("it holds NUL characters");
      yield text;
    }
    yield decoder.decode();
  } catch (error) {
    throw error instanceof TypeError ? notText("some bytes are not valid") : error;
  }
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new DataError(`--encoding ${encoding} is not known. Common ones are utf-8, utf-16le and windows-1252`);
  }
}
