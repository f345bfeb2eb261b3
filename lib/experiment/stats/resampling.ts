export type Random = () => number;

export const FULL_RESAMPLES = 9999;

/** Mulberry32: uniform on [0, 1), and the same sequence on every platform. */
export function seededRandom(seed: number): Random {
  const state = Int32Array.of(seed);
  return () => {
    const next = ((state[0] ?? 0) + 0x6d2b79f5) | 0;
    state[0] = next;
    let bits = Math.imul(next ^ (next >>> 15), next | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** The budget counts steps, not time, so that a result never depends on the machine. */
export function affordableResamples(stepsEach: number, budget: number): number {
  return Math.min(FULL_RESAMPLES, Math.floor(budget / stepsEach));
}
