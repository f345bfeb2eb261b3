import { sha256 } from "../store/hash.ts";

type Identified = { label: string; content: string };

/**
 * Gives each cell a fingerprint derived from its content. Cells with identical protocols get different ones, so that
 * they are measured separately, and each keeps the fingerprint that it had in the previous design.
 */
export function withFingerprints<Cell extends Identified>(
  cells: Cell[],
  before: (Identified & { fingerprint: string })[],
): (Cell & { fingerprint: string })[] {
  const previous = new Map(before.map(({ label, content, fingerprint }) => [`${content} ${label}`, fingerprint]));
  const kept = cells.map(({ label, content }) => previous.get(`${content} ${label}`));
  const taken = new Set(kept);
  const repeats = new Map<string, number>();
  return cells.map((cell, index) => {
    let fingerprint = kept[index];
    for (let repeat = repeats.get(cell.content) ?? 0; fingerprint === undefined; repeat++) {
      repeats.set(cell.content, repeat + 1);
      const variant = sha256(`${cell.content} ${repeat}`).slice(0, 16);
      if (!taken.has(variant)) fingerprint = variant;
    }
    taken.add(fingerprint);
    return { ...cell, fingerprint };
  });
}
