import type { Platform } from "../platform/platform.ts";
import { readBoard } from "../store/boards.ts";
import { type LedgerEntry, readLedger } from "../store/ledgers.ts";
import type { ParkRecord } from "../store/parks.ts";
import { advanced, cardOf, withCard } from "./board.ts";
import { revised, updateBacklog } from "./record.ts";

/** A confirmed story becomes done, and a decision's answer goes to its ledger entry. Neither makes a commit. */
export async function applyConfirmation(platform: Platform, { id, backlog, story, answer }: ParkRecord): Promise<void> {
  if (backlog === undefined) return;
  await updateBacklog(platform, backlog, async (head) => {
    if (story !== undefined) {
      const board = await readBoard(platform, head.board);
      const card = cardOf(board, story);
      if (card.park !== id || card.status === "done") return undefined;
      return revised(platform, head, { board: withCard(board, story, advanced(card, "done")) });
    }
    const answered = (entry: LedgerEntry): LedgerEntry =>
      entry.decision?.parkId === id ? { ...entry, decision: { ...entry.decision, answer } } : entry;
    return revised(platform, head, { ledger: (await readLedger(platform, head.ledger)).map(answered) });
  });
}
