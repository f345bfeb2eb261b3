import { quote } from "../../../base/phrases.ts";
import type { ReadOptions } from "../../../store/dataset-options.ts";
import { DataError } from "../files.ts";
import { MAX_COLUMNS } from "../limits.ts";
import { linesOf, problemAt, type Upload } from "./lines.ts";
import { checkNames } from "./names.ts";
import type { Row, TextSource } from "./source.ts";

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
/** Matches a key and its value's source in a valid JSON object. For a nested value, only the opening bracket. */
const MEMBER = new RegExp(String.raw`(${STRING})\s*:\s*(${STRING}|[[{]|[^\s,}]+)`, "g");

const STRING_OR_BRACKET = new RegExp(String.raw`${STRING}|[[\]{}]`, "g");

/** A line's values as JSON source, by key. A blank line has none. */
type Entry = { line: number; members?: Map<string, string> };

/**
 * Opens a file with one object on each line. Its columns are all the keys, in order of first appearance. A list or
 * an object in one is kept as its JSON text.
 */
export async function openJsonLines(upload: Upload, options: ReadOptions): Promise<TextSource> {
  const keys = new Set<string>();
  const choices = { skippedLines: options.skip, blankRows: 0, notes: [] };
  for await (const entries of entriesOf(upload, options)) {
    for (const { members } of entries) {
      if (!members) choices.blankRows += 1;
      for (const key of members?.keys() ?? []) keys.add(key);
    }
    if (keys.size > MAX_COLUMNS) break;
  }
  const columns = [...keys];
  if (columns.length === 0) throw new DataError(`${upload.name} is empty`);
  checkNames(columns, upload.name);

  function rowOf(line: number, members: Map<string, string>): Row {
    const sources = columns.map((column) => members.get(column) ?? "null");
    const values = sources.map((source) => (source === "null" ? null : textOf(source)));
    return {
      line,
      values: values.map((value) => (value !== null && options.nullValues?.includes(value) ? null : value)),
      strings: sources.map((source) => /^["[{]/.test(source)),
    };
  }

  async function* rows(): AsyncGenerator<Row[]> {
    for await (const entries of entriesOf(upload, options)) {
      yield entries.flatMap(({ line, members }) => (members ? [rowOf(line, members)] : []));
    }
  }

  return { name: upload.name, columns, rows: rows(), choices };
}

async function* entriesOf(upload: Upload, { encoding, skip = 0 }: ReadOptions): AsyncGenerator<Entry[]> {
  let line = 0;
  for await (const lines of linesOf(upload, encoding)) {
    const entries: Entry[] = [];
    for (const text of lines) {
      if (++line <= skip) continue;
      entries.push({ line, members: text.trim() === "" ? undefined : membersOf(upload, line, text) });
    }
    yield entries;
  }
}

/** Values come from the source text, because JSON.parse rounds long integers and hides a repeated key. */
function membersOf({ name }: Upload, line: number, text: string): Map<string, string> {
  if (!isObject(text)) throw problemAt(name, line, "JSON Lines needs one whole JSON object on each line");
  const members = new Map<string, string>();
  MEMBER.lastIndex = 0;
  for (let member = MEMBER.exec(text); member; member = MEMBER.exec(text)) {
    const [, keySource = "", start = ""] = member;
    const key = textOf(keySource);
    if (members.has(key)) throw problemAt(name, line, `the key ${quote(key)} appears twice`);
    const source = start === "[" || start === "{" ? nestedAt(text, MEMBER.lastIndex - 1) : start;
    MEMBER.lastIndex += source.length - start.length;
    if (source.includes("\\u") && /\p{Surrogate}/u.test(textOf(source))) {
      throw problemAt(name, line, `${quote(key)} holds half of a surrogate pair, which is not text`);
    }
    members.set(key, source);
  }
  return members;
}

/** The source of the list or object that opens at `start`, in valid JSON. */
function nestedAt(text: string, start: number): string {
  STRING_OR_BRACKET.lastIndex = start;
  let depth = 0;
  do {
    const token = STRING_OR_BRACKET.exec(text)?.[0] ?? "}";
    if (!token.startsWith('"')) depth += token === "[" || token === "{" ? 1 : -1;
  } while (depth > 0);
  return text.slice(start, STRING_OR_BRACKET.lastIndex);
}

function isObject(text: string): boolean {
  try {
    JSON.parse(text);
    return text.trimStart().startsWith("{");
  } catch {
    return false;
  }
}

function textOf(source: string): string {
  if (!source.startsWith('"')) return source;
  return source.includes("\\") ? String(JSON.parse(source)) : source.slice(1, -1);
}
