import { startOf } from "../../../base/phrases.ts";

/** The word or number that a label is in the middle of. */
const UNFINISHED = /(?:\p{N}+|\p{Lu}?\p{Ll}+)$/u;

/** By label, the start that it shares with another. Where room is short that part gives way, and the rest stays. */
export function stemsOf(labels: string[]): Map<string, string> {
  const sorted = [...new Set(labels)].sort();
  return new Map(
    sorted.map((label, at) => {
      const length = Math.max(sharedLength(label, sorted[at - 1]), sharedLength(label, sorted[at + 1]));
      return [label, stemOf(label, length)];
    }),
  );
}

function sharedLength(label: string, other = ""): number {
  let length = 0;
  while (length < label.length && label[length] === other[length]) length++;
  return length;
}

/** Ends before the word or number that tells this label from the other. */
function stemOf(label: string, shared: number): string {
  const start = label.slice(0, shared + 1);
  return startOf(start, Math.min(shared, UNFINISHED.exec(start)?.index ?? shared));
}
