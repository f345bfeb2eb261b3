import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { MAX_DEPTH, TOO_DEEP } from "../base/json.ts";
import { roundTrips } from "../base/numbers.ts";
import type { Steps } from "../base/pace.ts";
import { quote } from "../base/phrases.ts";

/** The limit on the total expanded size of a document's aliases. Equal to the largest request. */
const MAX_ALIASED_BYTES = 2 * 1024 * 1024;
/** Charged for every value, so that aliases of empty lists are not free. */
const BYTES_PER_VALUE = 8;
const NODES_PER_STEP = 1000;

export type Span = [from: number, to: number];

/** A value, where it was written, and its size and height once aliases are expanded. */
export type Tree = {
  value: unknown;
  offset: number;
  bytes: number;
  height: number;
  children?: ReadonlyMap<string, Tree>;
  /** Where a scalar's own text is. `offset` is that of its key or alias, if it has one. */
  span?: Span;
  /** The value is a number too large to have been parsed exactly. */
  isRounded?: boolean;
};

export type TextProblem = { offset: number; message: string };

/** A problem that stops parsing, because continuing would be pointless or costly. */
export class UnreadableError extends Error {
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.offset = offset;
  }
}

/**
 * Turns YAML nodes into plain values in one pass. The library's own conversion takes quadratic time over keys and
 * aliases, and bounds aliases by their number rather than by what they expand to.
 */
export class TreeReader {
  readonly problems: TextProblem[] = [];
  readonly #anchors = new Map<string, Tree | "open">();
  #aliasedBytes = 0;
  #nodesRead = 0;

  *read(node: ParsedNode | null, offset = 0): Steps<Tree> {
    if (this.#nodesRead++ % NODES_PER_STEP === 0) yield;
    if (node === null) return leaf(null, offset);
    if (isAlias(node)) return this.#alias(node);
    if (node.anchor) this.#anchors.set(node.anchor, "open");
    const tree = isMap(node) ? yield* this.#map(node) : isSeq(node) ? yield* this.#list(node) : scalar(node);
    if (tree.height > MAX_DEPTH) throw new UnreadableError(tree.offset, TOO_DEEP);
    if (node.anchor && this.#anchors.get(node.anchor) === "open") this.#anchors.set(node.anchor, tree);
    return tree;
  }

  #alias({ source, range: [offset] }: Alias.Parsed): Tree {
    const target = this.#anchors.get(source);
    if (target === undefined) {
      throw new UnreadableError(offset, "this alias has no anchor before it; quote text that starts with *");
    }
    if (target === "open") throw new UnreadableError(offset, "this alias is inside the value that it refers to");
    this.#aliasedBytes += target.bytes;
    if (this.#aliasedBytes > MAX_ALIASED_BYTES) throw new UnreadableError(offset, "aliases expand to more than 2 MB");
    return { ...target, offset };
  }

  *#list(node: YAMLSeq.Parsed): Steps<Tree> {
    const items: Tree[] = [];
    for (const item of node.items) items.push(yield* this.read(item));
    const children = new Map(items.map((item, index) => [String(index), item]));
    const values = items.map((item) => item.value);
    return branch(values, node.range[0], children);
  }

  *#map(node: YAMLMap.Parsed): Steps<Tree> {
    const children = new Map<string, Tree>();
    const written = new Set<string>();
    for (const pair of node.items) {
      const { value: name, offset, children: keyParts } = yield* this.read(pair.key, node.range[0]);
      const key = keyParts ? "" : String(name);
      const child = yield* this.read(pair.value, offset);
      if (keyParts) {
        this.problems.push({ offset, message: "a key must be plain text; quote text that starts with {{" });
      } else if (key === "<<" && isScalar(pair.key) && pair.key.type === "PLAIN") {
        this.#merge(child, children);
      } else if (written.has(key)) {
        this.problems.push({ offset, message: `duplicate key ${quote(key)}` });
      } else {
        written.add(key);
        children.set(key, { ...child, offset });
      }
    }
    const entries = Array.from(children, ([key, child]) => [key, child.value]);
    return branch(Object.fromEntries(entries), node.range[0], children);
  }

  #merge(merged: Tree, into: Map<string, Tree>): void {
    const sources = Array.isArray(merged.value) ? (merged.children?.values() ?? []) : [merged];
    for (const { value, offset, children } of sources) {
      if (!children || Array.isArray(value)) this.problems.push({ offset, message: "<< can merge only objects" });
      else for (const [key, child] of children) if (!into.has(key)) into.set(key, child);
    }
  }
}

export function* roundedIn({ isRounded, children }: Tree, path: string[] = []): Generator<string[]> {
  if (isRounded) yield path;
  for (const [key, child] of children ?? []) yield* roundedIn(child, [...path, key]);
}

function scalar({ value, source, range }: Scalar.Parsed): Tree {
  const isRounded = Number.isFinite(value) && !roundTrips(source, "whole");
  return { ...leaf(value, range[0]), span: [range[0], range[1]], ...(isRounded && { isRounded }) };
}

function leaf(value: unknown, offset: number): Tree {
  const textBytes = typeof value === "string" ? Buffer.byteLength(value) : 0;
  return { value, offset, bytes: BYTES_PER_VALUE + textBytes, height: 0 };
}

function branch(value: unknown, offset: number, children: ReadonlyMap<string, Tree>): Tree {
  const tree = { value, offset, children, bytes: BYTES_PER_VALUE, height: 1 };
  for (const [key, child] of children) {
    tree.bytes += Buffer.byteLength(key) + child.bytes;
    tree.height = Math.max(tree.height, child.height + 1);
  }
  return tree;
}
