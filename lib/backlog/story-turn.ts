import { readBoard } from "../store/boards.ts";
import { appendEvent, nextIndex, type StoryAttempt, type StoryRole } from "../store/stories.ts";
import { readTree } from "../store/trees.ts";
import { claimOf, draftOf, eventsOf, lastEvent, problemsFound, workedMsOf } from "./attempt.ts";
import { advanced, cardOf, withCard } from "./board.ts";
import { type Progress, type StoryStep, updateHeldBacklog } from "./context.ts";
import { assembleStory, type StoryBrief } from "./prompt/story.ts";
import { NO_FINISH, turnFailed } from "./prompt/wording.ts";
import { revised } from "./record.ts";
import { mayPark } from "./spec.ts";
import { describeChanges } from "./tree.ts";
import { takeTurn } from "./turns.ts";

/** Named by its place in the story's journal, so that no two are alike and they sort in order. */
export function storyTurn(pass: StoryAttempt, role: StoryRole): string {
  return `${pass.key}:${String(nextIndex(pass)).padStart(5, "0")}-${role}`;
}

async function briefOf({ platform, run, backlog, pass }: StoryStep, role: StoryRole): Promise<StoryBrief> {
  const { base, resumed } = lastEvent(pass, "started");
  const changes =
    eventsOf(pass, "reported").at(-1)?.changes ??
    describeChanges(await readTree(platform, base), await readTree(platform, draftOf(pass)));
  const isBundle = run.backlog?.action === "triage";
  return {
    role,
    mayPark: mayPark(backlog, run),
    isBundle,
    resumed,
    changes,
    claim: claimOf(pass),
    faults: problemsFound(pass),
  };
}

async function showReview(step: StoryStep): Promise<void> {
  const { platform, story } = step;
  await updateHeldBacklog(step, async (head) => {
    const board = await readBoard(platform, head.board);
    const [card, moved] = [cardOf(board, story.key), advanced(cardOf(board, story.key), "review")];
    return moved.status === card.status
      ? undefined
      : revised(platform, head, { board: withCard(board, story.key, moved) });
  });
}

/** A dev or a review turn. What it reports is only a claim. */
export async function runStoryTurn(step: StoryStep, role: StoryRole): Promise<Progress> {
  const { platform, run, backlog, story, pass, journal } = step;
  if (role === "review" && journal.pages === 0) await showReview(step);
  const brief = await briefOf(step, role);
  const secondsLeft = Math.ceil(backlog.limits.storyTimeoutSeconds - workedMsOf(pass) / 1000);
  const report = await takeTurn(step, {
    role,
    pass,
    task: () => assembleStory(backlog, story, brief),
    finishing: { mayPark: brief.mayPark, ofStory: true },
    draft: draftOf(pass),
    timeoutSeconds: Math.min(backlog[role].timeoutSeconds, secondsLeft),
  });
  if ("outcome" in report) return report;

  const { text: _text, failure, ...facts } = report;
  const fault = facts.finish ? undefined : (facts.fault ?? (failure === undefined ? NO_FINISH : turnFailed(failure)));
  return appendEvent(platform, pass, run.id, { type: "reported", role, turn: journal.turn, ...facts, fault });
}
