import { isAlias, isMap, isScalar, type ParsedNode, Scalar, stringify, type YAMLMap } from "yaml";
import { type Entry, entryOf, nodeEntry, nodeText, parseSource } from "./source.ts";

const FOLD_WIDTH = 100;

/**
 * The source with one key of a node set to `text`, and every byte outside that value as it was.
 * Each way of writing the value is read back before it is trusted. Undefined if none will do.
 */
export function withNodeText(source: string, id: string, key: string, text: string): string | undefined {
  const parsed = parseSource(source);
  if (!parsed) return undefined;
  if ((nodeText(parsed.value, id, key) ?? "") === text) return source;
  const node = nodeEntry(parsed, id)?.value;
  const edits = node ? editsOf(source, node, key, text) : [];
  return edits.find((edited) => nodeText(parseSource(edited)?.value, id, key) === text);
}

function editsOf(source: string, node: ParsedNode, key: string, text: string): string[] {
  const quoted = JSON.stringify(text);
  const [from, to] = node.range;
  // What the alias stands for is left alone, since other nodes share it.
  if (isAlias(node)) return [splice(source, from, to, `{ <<: *${node.source}, ${key}: ${quoted} }`)];
  if (!isMap(node)) return [];
  const entry = entryOf(node, key);
  if (!node.flow) return entry ? replacements(source, entry, text) : additions(source, node, key, text);
  if (entry) return entry.value ? [splice(source, entry.value.range[0], entry.value.range[1], quoted)] : [];
  // Quoting the key as its neighbours are quoted keeps a JSON file JSON.
  const first = node.items[0]?.key;
  const name = first && source[first.range[0]] !== '"' ? key : `"${key}"`;
  const at = first?.range[0] ?? from + 1;
  return [splice(source, at, at, `${name}: ${quoted}${first ? ", " : ""}`)];
}

function replacements(source: string, { key, value }: Entry, text: string): string[] {
  if (!value) return [];
  const from = value.range[0];
  const written = source.slice(from, value.range[1]).trimEnd();
  const to = lineEnd(source, from + written.length);
  const style = isScalar(value) ? value.type : undefined;
  const rest = isBlock(style) ? source.slice(from, lineEnd(source, from)) : source.slice(from + written.length, to);
  const comment = /[ \t]*#.*/s.exec(rest)?.[0].replace(/^#/, " #") ?? "";
  const gap = /\s/.test(source[from - 1] ?? "") ? "" : " ";
  // A comment goes on the value's first line, which for a block is its header.
  return spellings(text, style, columnOf(source, key.range[0])).map((spelling) =>
    splice(source, from, to, gap + spelling.replace(/\n|$/, (end) => comment + end)),
  );
}

function additions(source: string, node: YAMLMap.Parsed, key: string, text: string): string[] {
  const at = node.items[0]?.key.range[0] ?? node.range[0];
  const column = columnOf(source, at);
  const margin = " ".repeat(column);
  const label = entryOf(node, "label")?.value;
  const after = label && lineEnd(source, label.range[1] - 1);
  return spellings(text, undefined, column).map((spelling) =>
    after
      ? splice(source, after, after, `\n${margin}${key}: ${spelling}`)
      : splice(source, at, at, `${key}: ${spelling}\n${margin}`),
  );
}

/** Candidate YAML: the current style, or a block for several lines; then a quoted string as the fallback. */
function spellings(text: string, style: Scalar.Type | undefined, column: number): string[] {
  const scalar = new Scalar(text);
  scalar.type = text.includes("\n") && !isBlock(style) ? Scalar.BLOCK_LITERAL : style;
  const lineWidth = style === Scalar.BLOCK_FOLDED ? FOLD_WIDTH : 0;
  const styled = stringify({ k: scalar }, { lineWidth }).slice("k: ".length, -1);
  return [styled.replace(/\n(?!\n|$)/g, `\n${" ".repeat(column)}`), JSON.stringify(text)];
}

function isBlock(style: Scalar.Type | undefined): boolean {
  return style === Scalar.BLOCK_LITERAL || style === Scalar.BLOCK_FOLDED;
}

function splice(source: string, from: number, to: number, text: string): string {
  return source.slice(0, from) + text + source.slice(to);
}

function lineEnd(source: string, offset: number): number {
  const end = source.indexOf("\n", offset);
  return end < 0 ? source.length : end;
}

function columnOf(source: string, offset: number): number {
  return offset - source.lastIndexOf("\n", offset) - 1;
}
