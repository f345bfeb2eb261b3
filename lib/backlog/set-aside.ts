import { clip } from "../base/phrases.ts";
import { readBoard } from "../store/boards.ts";
import { readLedger } from "../store/ledgers.ts";
import { putOutcome } from "../store/outcomes.ts";
import { appendEvent, nextIndex, type StoryAttempt } from "../store/stories.ts";
import { deferredIn } from "./attempt.ts";
import { cardOf, withCard } from "./board.ts";
import { type BacklogStep, type Progress, STOPPED, updateHeldBacklog } from "./context.ts";
import { findingsOf, withFindings } from "./ledger.ts";
import type { Aside } from "./phase.ts";
import { revised } from "./record.ts";

const REASON_LENGTH = 2000;

/** Defers or escalates a story. Its draft stays in its journal, uncommitted, and its findings reach the ledger. */
export async function setAside(step: BacklogStep, pass: StoryAttempt, aside: Aside): Promise<Progress> {
  const { platform, run } = step;
  const { key } = pass;
  const { outcome } = aside;
  const reason = clip(aside.reason, REASON_LENGTH);
  const findings = findingsOf(key, deferredIn(pass));
  // A bundle's entries are open already.
  if (outcome === "deferred" && run.backlog?.action === "run") {
    findings.push({ kind: "story", story: key, text: `The story ${key} was deferred. ${reason}` });
  }

  const head = await updateHeldBacklog(step, async (now) => {
    const board = await readBoard(platform, now.board);
    const card = cardOf(board, key);
    if (card.aside || card.commit || now.holder?.story !== key) return undefined;
    return revised(platform, now, {
      board: withCard(board, key, { ...card, runId: run.id, aside: { outcome, round: run.round } }),
      ledger: withFindings(await readLedger(platform, now.ledger), findings),
    });
  });
  if (!head) return STOPPED;

  const code = aside.outcome === "escalated" ? aside.code : undefined;
  await putOutcome(platform, run.id, { key, outcome, at: new Date().toISOString(), code, reason }, nextIndex(pass));
  const event =
    code === undefined
      ? ({ type: "deferred", reason } as const)
      : ({ type: "escalated", code, reason, round: run.round } as const);
  return appendEvent(platform, pass, run.id, event);
}
