import { list } from "../base/phrases.ts";
import type { Conclusion } from "../engine/run/kind.ts";
import type { Cursor } from "../engine/strategy/cursor.ts";
import { readEnding } from "../engine/strategy/results.ts";
import type { Storage } from "../platform/platform.ts";
import { getBacklogRecord } from "../store/backlogs.ts";
import { readBoard } from "../store/boards.ts";
import { listOutcomes, type StoryOutcome, type TriageResult, triageResults } from "../store/outcomes.ts";
import { isAnyOpen } from "../store/parks.ts";
import type { RunRecord } from "../store/runs.ts";
import { cardOf, isCommitted } from "./board.ts";
import { readBacklogSpec } from "./spec.ts";
import { TRIAGE, triageProblems } from "./triage.ts";

export function parksOfBacklogRun(triage: TriageResult | undefined, outcomes: StoryOutcome[]): string[] {
  return [...(triage?.parks ?? []), ...outcomes.flatMap(({ parkId }) => parkId ?? [])];
}

function pausedBy({ key, code = "", reason = "" }: StoryOutcome): Conclusion {
  return { status: "paused", error: { code, message: reason, node: key } };
}

/** The stories that the run set aside, except any that a PUT of the backlog has since marked done or parked. */
async function stillSetAside(storage: Storage, run: RunRecord, outcomes: StoryOutcome[]): Promise<StoryOutcome[]> {
  const aside = outcomes.filter(({ outcome }) => outcome === "escalated" || outcome === "deferred");
  const record = aside.length > 0 && run.backlog && (await getBacklogRecord(storage, run.backlog.name));
  if (!record) return aside;
  const board = await readBoard(storage, record.board);
  return aside.filter(({ key }) => !isCommitted(cardOf(board, key)));
}

/** How a backlog's run ends. Undefined leaves it to the engine, which reads the last turn's journal. */
export async function backlogEnding(
  storage: Storage,
  run: RunRecord,
  { outcome, turn }: Cursor,
): Promise<Conclusion | undefined> {
  if (outcome === "failed") return failureConclusion(storage, run, turn);
  if (outcome !== "done" && outcome !== "paused") return undefined;
  const outcomes = await listOutcomes(storage, run.id);
  const aside = outcome === "done" ? await stillSetAside(storage, run, outcomes) : outcomes;
  const escalated = aside.find((story) => story.outcome === "escalated" && (outcome === "done" || story.key === turn));
  if (escalated || outcome === "paused") return escalated && pausedBy(escalated);

  const deferred = aside.filter((story) => story.outcome === "deferred").map(({ key }) => key);
  if (deferred[0] !== undefined) {
    const message = `These were deferred, with their drafts kept: ${list(deferred)}`;
    return { status: "limit_reached", error: { code: "stories_deferred", message, node: deferred[0] } };
  }
  const triage = run.backlog?.action === "triage" ? await triageResults.get(storage, run.id) : undefined;
  return {
    status: (await isAnyOpen(storage, parksOfBacklogRun(triage, outcomes))) ? "awaiting_operator" : "completed",
  };
}

async function failureConclusion(storage: Storage, run: RunRecord, turn: string): Promise<Conclusion | undefined> {
  const { backlog, entries } = await readBacklogSpec(storage, run.spec);
  if ((await getBacklogRecord(storage, backlog.name))?.holder?.runId !== run.id) {
    const message = "Another run took the backlog first. Resume this one when that has ended.";
    return { status: "failed", error: { code: "backlog_busy", message, node: null } };
  }
  if ((await readEnding(storage, run.id, turn))?.type !== "result") return undefined;
  const problems = await triageProblems(storage, run.id, turn, entries);
  const message = `No answer sorted every entry exactly once. The last: ${problems.slice(0, 5).join(" ")}`;
  return { status: "failed", error: { code: "triage_invalid", message, node: TRIAGE } };
}
