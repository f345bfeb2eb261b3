import { distance } from "fastest-levenshtein";

const MAX_NAME_LENGTH = 64;
const MAX_LISTED = 20;

/** The first `length` UTF-16 units at most. Never splits a surrogate pair, which providers would reject. */
export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

export function endOf(text: string, length: number): string {
  return text.slice(-length).replace(/^[\uDC00-\uDFFF]/, "");
}

/** Truncates untrusted text, to bound the size of a message that quotes it. */
export function clip(text: string, length: number = MAX_NAME_LENGTH): string {
  return text.length > length ? `${startOf(text, length)}…` : text;
}

export function quote(name: string): string {
  return JSON.stringify(clip(name));
}

export function list(names: readonly string[], most: number = MAX_LISTED): string {
  const shown = names.slice(0, most).map((name) => clip(name));
  const hidden = names.length - shown.length;
  return hidden > 0 ? `${shown.join(", ")} and ${hidden} more` : shown.join(", ");
}

/** The known name that `name` is probably a typo of, if any is close enough. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined;
  let best: string | undefined;
  let fewestEdits = Math.min(name.length, Math.max(2, Math.floor(name.length / 3)) + 1);
  for (const candidate of known) {
    const edits = editsBetween(name.toLowerCase(), candidate.toLowerCase());
    if (edits < fewestEdits) [best, fewestEdits] = [candidate, edits];
  }
  return best;
}

/** Levenshtein distance, except that two swapped letters count as one edit. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join() === [...b].sort().join() ? 1 : edits;
}

/** A hint for an unknown name: suggests the nearest known one, or else lists them all. */
export function advice(name: string, known: readonly string[], plural: string): string {
  const guess = nearest(name, known);
  if (guess !== undefined) return `did you mean ${quote(guess)}?`;
  return known.length > 0 ? `the known ${plural} are ${list(known)}` : `there are no ${plural}`;
}

/** Names the kind of a value without showing it, since it may be a secret. */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return "null";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "number" && !Number.isInteger(value)) return "a fraction";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/** Text in pieces that each fit an item or an event. No character is cut in two. */
export function piecesOf(text: string): string[] {
  return text.match(/.{1,16000}/gsu) ?? [];
}
