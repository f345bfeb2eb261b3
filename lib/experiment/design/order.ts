import { createHash } from "node:crypto";

export type ReplicateIndex = [cell: number, caseIndex: number, replicate: number];

/**
 * Orders jobs round-robin by cell, so that a sweep stopped early has run each cell about equally often (within one).
 * All cells take the cases in the same shuffled order, and run every case before any case's next replicate.
 */
export function balancedOrder(pending: ReplicateIndex[], seed: string): ReplicateIndex[] {
  const random = seededRandom(seed);
  const cases = shuffle(ascending(new Set(pending.map(([, caseIndex]) => caseIndex))), random);
  const byCase = groupBy(pending, 1);
  const byReplicate = groupBy(
    cases.flatMap((caseIndex) => byCase.get(caseIndex) ?? []),
    2,
  );
  const byCell = groupBy(
    ascending(byReplicate.keys()).flatMap((replicate) => byReplicate.get(replicate) ?? []),
    0,
  );

  const rounds: ReplicateIndex[][] = [];
  for (const cell of ascending(byCell.keys())) {
    for (const [round, job] of (byCell.get(cell) ?? []).entries()) {
      rounds[round] ??= [];
      rounds[round].push(job);
    }
  }
  return rounds.flatMap((round) => shuffle(round, random));
}

function groupBy(jobs: ReplicateIndex[], position: 0 | 1 | 2): Map<number, ReplicateIndex[]> {
  const groups = new Map<number, ReplicateIndex[]>();
  for (const job of jobs) {
    const group = groups.get(job[position]);
    if (group) group.push(job);
    else groups.set(job[position], [job]);
  }
  return groups;
}

function ascending(numbers: Iterable<number>): number[] {
  return [...numbers].sort((a, b) => a - b);
}

/** Fisher–Yates, inside out. */
function shuffle<T>(items: T[], random: () => number): T[] {
  const shuffled: T[] = [];
  for (const [index, item] of items.entries()) {
    const place = Math.floor(random() * (index + 1));
    shuffled.push(shuffled[place] ?? item);
    shuffled[place] = item;
  }
  return shuffled;
}

/** Numbers in [0, 1), from SHAKE in counter mode: the same on every platform. */
function seededRandom(seed: string): () => number {
  const perBlock = 256;
  let block = Buffer.alloc(0);
  let drawn = 0;
  return (): number => {
    if (drawn % perBlock === 0) {
      block = createHash("shake128", { outputLength: perBlock * 4 })
        .update(`${drawn}:${seed}`)
        .digest();
    }
    return block.readUInt32LE((drawn++ % perBlock) * 4) / 2 ** 32;
  };
}
