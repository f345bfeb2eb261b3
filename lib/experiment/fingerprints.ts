import { sha256 } from "../store/hash.ts";

type Identified = { label: string; content: string };

/**
 * Gives each cell the fingerprint of its content. Cells that come to the same protocol are still measured apart, so
 * each takes a variant of it, and keeps the one that it had in the design before.
 */
export function withFingerprints<Cell extends Identified>(
  cells: Cell[],
  before: (Identified & { fingerprint: string })[],
): (Cell & { fingerprint: string })[] {
  const had = new Map(before.map(({ label, content, fingerprint }) => [`${content} ${label}`, fingerprint]));
  const kept = cells.map(({ label, content }) => had.get(`${content} ${label}`));
  const taken = new Set(kept);
  const turns = new Map<string, number>();
  return cells.map((cell, index) => {
    let fingerprint = kept[index];
    for (let turn = turns.get(cell.content) ?? 0; fingerprint === undefined; turn++) {
      turns.set(cell.content, turn + 1);
      const variant = sha256(`${cell.content} ${turn}`).slice(0, 16);
      if (!taken.has(variant)) fingerprint = variant;
    }
    taken.add(fingerprint);
    return { ...cell, fingerprint };
  });
}
