/** Holm's step-down adjustment, in the order given. */
export function holm(ps: number[]): number[] {
  const adjusted = [...ps];
  const ranked = ps.map((p, index) => ({ p, index })).sort((a, b) => a.p - b.p);
  let highest = 0;
  for (const [rank, { p, index }] of ranked.entries()) {
    highest = Math.max(highest, Math.min(1, p * (ps.length - rank)));
    adjusted[index] = highest;
  }
  return adjusted;
}
