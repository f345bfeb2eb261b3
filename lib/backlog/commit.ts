import type { BacklogRecord } from "../store/backlogs.ts";
import { type Card, readBoard } from "../store/boards.ts";
import type { CommitRecord } from "../store/commits.ts";
import { readLedger } from "../store/ledgers.ts";
import { putOutcome } from "../store/outcomes.ts";
import { type NewPark, parkId } from "../store/parks.ts";
import { appendEvent, nextIndex, type StoryAttempt, type StoryEventOf } from "../store/stories.ts";
import { readTree, type Tree } from "../store/trees.ts";
import { claimOf, deferredIn, draftOf, lastEvent } from "./attempt.ts";
import { cardOf, isCommitted, withCard } from "./board.ts";
import { type BacklogStep, type Progress, STOPPED, type StoryStep, updateHeldBacklog } from "./context.ts";
import { findingsOf, withClosed, withFindings } from "./ledger.ts";
import { commitMessage } from "./message.ts";
import { wantsReview } from "./phase.ts";
import { committed, revised, writeDocument } from "./record.ts";
import { awaitStoryJob } from "./runner-jobs.ts";
import { rebase } from "./tree.ts";

type Intent = StoryEventOf<"committing">;

/** The first half of a commit: all that it will do goes on record, the verified actions above all. */
export function recordIntent({ platform, run, backlog, story, pass }: StoryStep): Promise<StoryAttempt> {
  const { actions = [] } = claimOf(pass) ?? {};
  const { summary = "" } = claimOf(pass, actions.length > 0 ? undefined : "dev") ?? {};
  const unreviewed = `${story.key} was committed after review.maxCycles, with a further review still called for.`;
  return appendEvent(platform, pass, run.id, {
    type: "committing",
    message: commitMessage(backlog.commitMessage, { key: story.key, title: story.title, summary }, actions.length > 0),
    summary,
    actions,
    findings: [...deferredIn(pass), ...(wantsReview(backlog, pass) ? [unreviewed] : [])],
    closes: story.closes,
    unchecked: lastEvent(pass, "verified").checks.length === 0,
    repository: backlog.runner,
  });
}

/**
 * The second half: one move of the head. It reads the recorded intent alone, and the story ends parked exactly when
 * that lists an action, so a crash anywhere ends the same way. The board says whether it has been made.
 */
export async function completeCommit(step: BacklogStep, pass: StoryAttempt): Promise<Progress> {
  const { platform, run } = step;
  const intent = lastEvent(pass, "committing");
  const landed = await landInGit(step, pass, intent);
  if ("outcome" in landed || "events" in landed) return landed;
  const base = await readTree(platform, lastEvent(pass, "started").base);
  const draft = await readTree(platform, draftOf(pass));
  let conflicts: string[] = [];
  const head = await updateHeldBacklog(step, async (now) => {
    if (isCommitted(cardOf(await readBoard(platform, now.board), pass.key))) return undefined;
    const merged = rebase(base, draft, await readTree(platform, now.tree));
    ({ conflicts } = merged);
    return conflicts.length > 0 ? undefined : published(step, now, pass.key, { ...intent, ...landed }, merged.tree);
  });
  if (!head) return STOPPED;

  const card = cardOf(await readBoard(platform, head.board), pass.key);
  if (!isCommitted(card)) return appendEvent(platform, pass, run.id, { type: "conflict", paths: conflicts });
  const facts = { commit: card.commit, parkId: card.park };
  if (card.runId === run.id && card.commit) {
    const outcome = card.park ? "awaiting_operator" : "done";
    const at = new Date().toISOString();
    const [{ unchecked }, git] = [intent, landed.inGit?.git];
    await putOutcome(platform, run.id, { key: pass.key, outcome, at, ...facts, git, unchecked }, nextIndex(pass));
  }
  return appendEvent(platform, pass, run.id, { type: "committed", ...facts });
}

type Landed = { inGit?: Pick<CommitRecord, "git" | "changes"> };

/** Where git is the truth for the files, the runner commits first, and the head then records that it did. */
async function landInGit(
  step: BacklogStep,
  pass: StoryAttempt,
  { repository, message }: Intent,
): Promise<Landed | Progress> {
  if (!repository) return {};
  const awaited = await awaitStoryJob(step, repository, pass, "commit", (place) => ({
    type: "commit",
    ...place,
    message,
  }));
  if ("outcome" in awaited) return awaited;
  const { report, runner } = awaited;
  if (report.type === "conflict") return appendEvent(step.platform, pass, step.run.id, report);
  return { inGit: { git: { commit: report.commit, branch: repository.branch, runner }, changes: report.changes } };
}

async function published(
  { platform, run }: BacklogStep,
  head: BacklogRecord,
  key: string,
  intent: Intent & Landed,
  tree: Tree,
): Promise<BacklogRecord> {
  const { message, summary, actions, findings, closes, inGit } = intent;
  const next = await committed(platform, head, tree, {
    message,
    story: key,
    runId: run.id,
    createdBy: run.createdBy,
    ...inGit,
  });
  const parks: NewPark[] = [];
  if (actions.length > 0) {
    const owed = await writeDocument(platform, head.name, { summary, actions });
    const id = parkId(head.name, head.createdAt, key);
    parks.push({ id, runId: run.id, backlog: head.name, story: key, tags: run.tags, owed });
  }
  const park = parks[0]?.id;
  const card: Card = { status: park ? "awaiting_operator" : "done", runId: run.id, commit: next.commit, park };
  const ledger = withClosed(await readLedger(platform, head.ledger), key, closes);
  return revised(platform, next, {
    board: withCard(await readBoard(platform, head.board), key, card),
    ledger: withFindings(ledger, findingsOf(key, findings)),
    parks,
  });
}
