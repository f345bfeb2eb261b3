import { type FenceName, fenceClosing, fenceOpening, removedDelimiter } from "./wording.ts";

/** A fragment of a message. Only trusted text, the protocol author's or Consort's, may contain a fence delimiter. */
export type Piece = { text: string; trusted: boolean };

export const VALUE_FENCES: readonly FenceName[] = ["UPSTREAM_OUTPUT", "INPUT"];
export const QUOTING_FENCES: readonly FenceName[] = [...VALUE_FENCES, "TASK"];

export function trusted(text: string): Piece {
  return { text, trusted: true };
}

export function untrusted(text: string): Piece {
  return { text, trusted: false };
}

export function fenced(name: FenceName, content: Piece): Piece[] {
  return [trusted(`${fenceOpening(name)}\n`), content, trusted(`\n${fenceClosing(name)}`)];
}

/**
 * Joins pieces, and replaces each delimiter to which untrusted text contributes even one character. Searching the
 * joined text catches one that is split between values, and a replacement cannot be part of a new one.
 */
export function seal(pieces: readonly Piece[], fences: readonly FenceName[]): string {
  const joined = pieces.map((piece) => piece.text).join("");
  const isUntrusted = new Uint8Array(joined.length);
  let offset = 0;
  for (const piece of pieces) {
    if (!piece.trusted) isUntrusted.fill(1, offset, offset + piece.text.length);
    offset += piece.text.length;
  }
  return joined.replace(delimiterPattern(fences), (delimiter: string, name: string, start: number) =>
    isUntrusted.subarray(start, start + delimiter.length).includes(1)
      ? removedDelimiter(name.toUpperCase().replace(/[\s_]+/, "_"))
      : delimiter,
  );
}

/** Each delimiter of a value's fence in a sealed text, in order. */
export function delimitersIn(text: string): { name: FenceName; opens: boolean }[] {
  return VALUE_FENCES.flatMap((name) =>
    Array.from(text.matchAll(delimiterPattern([name])), (found) => ({ name, found })),
  )
    .sort((a, b) => a.found.index - b.found.index)
    .map(({ name, found }) => ({ name, opens: !found[0].includes("/") }));
}

/** The lines that close the fences which a sealed text leaves open, the innermost first. */
export function closingsFor(text: string): string {
  const open = new Set<FenceName>();
  for (const { name, opens } of delimitersIn(text)) {
    if (opens) open.add(name);
    else open.delete(name);
  }
  return [...open].reduce((inner, name) => `\n${fenceClosing(name)}${inner}`, "");
}

/**
 * Quotes messages that were already assembled and sealed. The quote uses its own fence, `TASK`, so that the fences
 * inside stay intact. The enclosing message must be composed with `QUOTING_FENCES`.
 */
export function quotedTask(messages: readonly string[]): Piece[] {
  // The blank line is untrusted, so that no delimiter can form across it.
  const pieces = messages.flatMap((text, index) =>
    index === 0 ? [trusted(text)] : [untrusted("\n\n"), trusted(text)],
  );
  return fenced("TASK", trusted(seal([untrusted(seal(pieces, VALUE_FENCES))], ["TASK"])));
}

/** No two adjacent quantifiers match the same character, so the search takes linear time. */
function delimiterPattern(fences: readonly FenceName[]): RegExp {
  const names = fences.map((name) => name.replace("_", String.raw`[\s_]+`)).join("|");
  return new RegExp(String.raw`<\s*<\s*<[\s/]*(${names})[\s/]*>\s*>\s*>`, "gi");
}
