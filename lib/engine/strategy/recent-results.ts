import { LRUCache } from "lru-cache";
import type { EntryOf } from "../../store/entries.ts";
import type { Journal } from "../../store/journal.ts";
import type { RunRecord } from "../../store/runs.ts";

// A result never changes, and the next turn often runs in the same process, which then need not read it back.

type Result = EntryOf<"result">;

const results = new LRUCache<string, Result>({
  max: 1000,
  maxSize: 8 * 1024 * 1024,
  sizeCalculation: (result) => JSON.stringify(result).length,
});

/** An id can be used again once its run is deleted. */
function keyOf({ id, createdAt }: RunRecord, turn: string): string {
  return `${id} ${createdAt} ${turn}`;
}

export function cacheResult(run: RunRecord, { turn, entries }: Journal): void {
  const last = entries.at(-1);
  if (last?.type === "result") results.set(keyOf(run, turn), last);
}

export function recentResult(run: RunRecord, turn: string): Result | undefined {
  return results.get(keyOf(run, turn));
}
