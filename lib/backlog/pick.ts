import type { Storage } from "../platform/platform.ts";
import type { BacklogRecord } from "../store/backlogs.ts";
import { readBoard } from "../store/boards.ts";
import { remainingStories } from "../store/outcomes.ts";
import { appendEvent, readStoryAttempt, type StoryAttempt, type StoryEventOf } from "../store/stories.ts";
import { readTree, writeTree } from "../store/trees.ts";
import { draftOf, lastEvent, worktreeOf } from "./attempt.ts";
import { advanceCard, cardOf, nextStory, storiesLeft, withCard } from "./board.ts";
import { type BacklogStep, type Progress, STOPPED, updateHeldBacklog } from "./context.ts";
import { phaseOf } from "./phase.ts";
import { reviseRecord } from "./record.ts";
import type { Story } from "./schema.ts";
import { rebase } from "./tree.ts";

/** Makes the first ready story the current one, and starts an attempt at it. */
export async function pickStory(step: BacklogStep, stories: readonly Story[]): Promise<Progress> {
  const { platform, run, backlog, snapshot } = step;
  const board = await readBoard(platform, snapshot.board);
  const story = nextStory(stories, board, run);
  if (!story) {
    await remainingStories.put(platform, run.id, storiesLeft(stories, board, run));
    return { outcome: "done" };
  }

  // Read before the update, so that this `started` is refused if a duplicate of this task gets further meanwhile.
  const attempt = await readStoryAttempt(platform, backlog.name, story.key);
  const record = await updateHeldBacklog(step, async (current) => {
    const cards = await readBoard(platform, current.board);
    if (current.holder?.story !== snapshot.holder?.story || nextStory([story], cards, run) !== story) return undefined;
    const card = { status: advanceCard(cardOf(cards, story.key), "in_progress").status, runId: run.id };
    const holder = { runId: run.id, story: story.key };
    return reviseRecord(platform, { ...current, holder }, { board: withCard(cards, story.key, card) });
  });
  if (!record) return STOPPED;
  const isTaken =
    record.holder?.story === story.key && nextStory([story], await readBoard(platform, record.board), run);
  if (!isTaken || phaseOf(backlog, attempt, run.id).type !== "next") return { outcome: "next" };
  return appendEvent(platform, attempt, run.id, await startedEvent(platform, step, record, attempt));
}

/** A story that this run escalated goes on from its draft. Any other starts from the files as they are. */
async function startedEvent(
  storage: Storage,
  { run, backlog }: BacklogStep,
  record: BacklogRecord,
  before: StoryAttempt,
): Promise<StoryEventOf<"started">> {
  const last = before.events.at(-1);
  if (last?.type !== "escalated" || last.runId !== run.id)
    return { type: "started", base: record.tree, draft: record.tree };
  const [base, draft, current] = await Promise.all([
    readTree(storage, lastEvent(before, "started").base),
    readTree(storage, draftOf(before)),
    readTree(storage, record.tree),
  ]);
  return {
    type: "started",
    base: record.tree,
    draft: await writeTree(storage, record.name, rebase(base, draft, current).tree, record.tree),
    resumed: { reason: last.reason, note: run.resumeNote },
    worktree: backlog.runner && worktreeOf(before),
  };
}
