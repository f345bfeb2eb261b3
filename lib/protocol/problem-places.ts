import { isObject } from "../base/json.ts";
import type { Problem } from "../base/problem.ts";
import type { Span, Tree } from "./yaml-tree.ts";

type Places = { inValue: number[]; inSource: number[] };

/** Returns a function that gives a problem's offset in the source that `tree` was read from. */
export function problemFinder(source: string, tree: Tree): (problem: Problem) => number {
  // One long prompt may have a hundred problems.
  const known = new Map<string, Places>();

  /** Indentation, folding and quotes move a character, but the third `{` of a value is still the third in its source. */
  function offsetInside(value: string, [from, to]: Span, offset: number): number | undefined {
    const character = value[offset];
    if (character === undefined) return undefined;
    const key = `${from} ${character}`;
    const written = source.slice(from, to);
    const { inValue, inSource } = known.get(key) ?? {
      inValue: placesOf(character, value, 0),
      // A block's header may have a comment.
      inSource: placesOf(character, written, /^[|>]/.test(written) ? written.indexOf("\n") : 0),
    };
    known.set(key, { inValue, inSource });
    // The counts differ only if the character is also written as an escape.
    const place = inValue.length === inSource.length ? inSource[inValue.indexOf(offset)] : undefined;
    return place === undefined ? undefined : from + place;
  }

  return ({ path, offset }: Problem): number => {
    const { found, isExact } = nearest(tree, path.split("."));
    const { value, span } = found.children?.get("value") ?? found;
    if (!isExact || !span || typeof value !== "string") return found.offset;
    if (offset !== undefined) return offsetInside(value, span, offset) ?? found.offset;
    // Text that starts below its key may be a lone key that lacks its colon.
    return !found.children && source.slice(found.offset, span[0]).includes("\n") ? span[0] : found.offset;
  };
}

/** The value at a path, or else its nearest existing ancestor. A key may itself contain dots. */
function nearest(tree: Tree, segments: readonly string[]): { found: Tree; isExact: boolean } {
  for (let taken = 1; taken <= segments.length; taken++) {
    const name = segments.slice(0, taken).join(".");
    const child = tree.children?.get(name) ?? labelled(tree, name);
    if (child) return nearest(child, segments.slice(taken));
  }
  return { found: tree, isExact: segments.length === 0 };
}

/** A path names an experiment's level by its label, even in a list of `{ label, value }`. */
function labelled({ value, children }: Tree, label: string): Tree | undefined {
  const index = Array.isArray(value) ? value.findIndex((item) => isObject(item) && item.label === label) : -1;
  return index < 0 ? undefined : children?.get(String(index));
}

function placesOf(character: string, text: string, from: number): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(character, from); at >= 0; at = text.indexOf(character, at + 1)) places.push(at);
  return places;
}
