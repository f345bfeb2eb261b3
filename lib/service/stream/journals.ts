import { LRUCache } from "lru-cache";
import type { Storage } from "../../platform/platform.ts";
import { readStampedPages, type StampedPage } from "../../store/journal.ts";

/** A turn's pages. It reads what has been added, unless it already has `atLeast` of them. */
export type PagesOf = (turn: string, atLeast?: number) => Promise<StampedPage[]>;

/** One watcher's view of a run's journals. It keeps the turns that were last asked for. */
export function journalReader(storage: Storage, runId: string): PagesOf {
  const turns = new LRUCache<string, Promise<StampedPage[]>>({ max: 256 });
  return (turn, atLeast = Number.POSITIVE_INFINITY) => {
    const pages = (turns.get(turn) ?? Promise.resolve([])).then(async (known) =>
      known.length >= atLeast ? known : [...known, ...(await readStampedPages(storage, runId, turn, known.length))],
    );
    turns.set(turn, pages);
    return pages;
  };
}
