import { type Alias, isAlias, isMap, isScalar, type ParsedNode, Scalar, stringify, visit, type YAMLMap } from "yaml";
import { isObject } from "../../../base/json.ts";
import { type Entry, entryOf, nodeEntry, nodeText, type Parsed, parseSource } from "./source.ts";

const FOLD_WIDTH = 100;

/**
 * The source with one key of a node set to `text`, and every other value as it was, even one that shared the old text
 * through an anchor. Each way of writing the value is read back before it is trusted. Undefined if none will do.
 */
export function withNodeText(source: string, id: string, key: string, text: string): string | undefined {
  const parsed = parseSource(source);
  if (!parsed) return undefined;
  if ((nodeText(parsed.value, id, key) ?? "") === text) return source;
  const others = allBut(parsed.value, id, key);
  for (const base of unshared(source, parsed, id, key)) {
    const rebased = parseSource(base);
    const node = rebased && nodeEntry(rebased, id)?.value;
    for (const edited of node ? editsOf(base, node, key, text) : []) {
      const value = parseSource(edited)?.value;
      if (value && nodeText(value, id, key) === text && allBut(value, id, key) === others) return edited;
    }
  }
  return undefined;
}

/** The protocol without one key of a node, in a form that can be compared. */
function allBut({ nodes, ...rest }: Parsed["value"], id: string, key: string): string {
  const node = isObject(nodes) && nodes[id];
  if (!isObject(nodes) || !isObject(node)) return "";
  return JSON.stringify([rest, { ...nodes, [id]: { ...node, [key]: undefined } }]);
}

/** The source as it is, then ways to write it in which no alias stands for the node or its key. */
function* unshared(source: string, parsed: Parsed, id: string, key: string): Generator<string> {
  yield source;
  const entry = nodeEntry(parsed, id);
  const value = entryOf(entry?.value, key)?.value;
  if (isScalar(value)) yield* anchorHandedOn(source, parsed, value);
  if (entry && isMap(entry.value) && entry.value.anchor) yield mergedIn(source, entry.key, entry.value);
}

/** The value's first alias takes over its anchor and its text. */
function anchorHandedOn(source: string, { tree }: Parsed, value: Scalar.Parsed): string[] {
  let heir: Alias | undefined;
  visit(tree, {
    Alias(_, alias): symbol | undefined {
      if (alias.source !== value.anchor || alias.resolve(tree) !== value) return undefined;
      heir = alias;
      return visit.BREAK;
    },
  });
  if (!heir?.range) return [];
  const [from, to] = heir.range;
  const [start, end] = anchorRange(source, value);
  const margin = /^[ -]*/.exec(source.slice(from - columnOf(source, from), from))?.[0] ?? "";
  return spellings(String(value.value), value.type, margin.length).map((spelling) =>
    splice(splice(source, from, to, `&${value.anchor} ${spelling}`), start, end, ""),
  );
}

/** The anchored map moves under `<<`, so that its aliases keep it while the node overrides a key. */
function mergedIn(source: string, key: ParsedNode, node: YAMLMap.Parsed): string {
  const [start] = anchorRange(source, node);
  const end = start + source.slice(start, node.range[1]).trimEnd().length;
  const anchored = source.slice(start, end);
  if (node.flow) return splice(source, start, end, `{ <<: ${anchored} }`);
  const column = columnOf(source, node.range[0]);
  const step = " ".repeat(column - columnOf(source, key.range[0]));
  const moved = `\n${" ".repeat(column)}<<: ${anchored.replace(/\n(?!\r?\n)/g, `\n${step}`)}`;
  return splice(source, source.slice(0, start).trimEnd().length, end, moved);
}

/** With the spaces after it. */
function anchorRange(source: string, { anchor, range }: ParsedNode): [from: number, to: number] {
  const from = source.lastIndexOf(`&${anchor}`, range[0]);
  return [from, from + (/^\S+ */.exec(source.slice(from, range[0]))?.[0].length ?? 0)];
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
