import type { Storage } from "../platform/platform.ts";
import type { BacklogRecord } from "../store/backlogs.ts";
import { readBoard } from "../store/boards.ts";
import { remainingStories } from "../store/outcomes.ts";
import { appendEvent, readStoryAttempt, type StoryAttempt, type StoryEventOf } from "../store/stories.ts";
import { readTree, writeTree } from "../store/trees.ts";
import { draftOf, lastEvent, worktreeOf } from "./attempt.ts";
import { advanced, cardOf, nextStory, storiesLeft, withCard } from "./board.ts";
import { type BacklogStep, type Progress, STOPPED, updateHeldBacklog } from "./context.ts";
import { phaseOf } from "./phase.ts";
import { revised } from "./record.ts";
import type { Story } from "./schema.ts";
import { rebase } from "./tree.ts";

/** Takes the first ready story in hand, and opens a pass on it. */
export async function pickStory(step: BacklogStep, stories: readonly Story[]): Promise<Progress> {
  const { platform, run, backlog } = step;
  const board = await readBoard(platform, step.head.board);
  const story = nextStory(stories, board, run);
  if (!story) {
    await remainingStories.put(platform, run.id, storiesLeft(stories, board, run));
    return { outcome: "done" };
  }

  // Read before the head moves: if a second delivery gets further meanwhile, this one's `started` is refused.
  const pass = await readStoryAttempt(platform, backlog.name, story.key);
  const head = await updateHeldBacklog(step, async (now) => {
    const current = await readBoard(platform, now.board);
    if (now.holder?.story !== step.head.holder?.story || nextStory([story], current, run) !== story) return undefined;
    const card = { status: advanced(cardOf(current, story.key), "in_progress").status, runId: run.id };
    const holder = { runId: run.id, story: story.key };
    return revised(platform, { ...now, holder }, { board: withCard(current, story.key, card) });
  });
  if (!head) return STOPPED;
  const isTaken = head.holder?.story === story.key && nextStory([story], await readBoard(platform, head.board), run);
  if (!isTaken || phaseOf(backlog, pass, run.id).type !== "next") return { outcome: "next" };
  return appendEvent(platform, pass, run.id, await opening(platform, step, head, pass));
}

/** A story that this run escalated goes on from its draft. Any other starts from the files as they are. */
async function opening(
  storage: Storage,
  { run, backlog }: BacklogStep,
  head: BacklogRecord,
  before: StoryAttempt,
): Promise<StoryEventOf<"started">> {
  const last = before.events.at(-1);
  if (last?.type !== "escalated" || last.runId !== run.id)
    return { type: "started", base: head.tree, draft: head.tree };
  const [base, draft, current] = await Promise.all([
    readTree(storage, lastEvent(before, "started").base),
    readTree(storage, draftOf(before)),
    readTree(storage, head.tree),
  ]);
  return {
    type: "started",
    base: head.tree,
    draft: await writeTree(storage, head.name, rebase(base, draft, current).tree, head.tree),
    resumed: { reason: last.reason, note: run.resumeNote },
    worktree: backlog.runner && worktreeOf(before),
  };
}
