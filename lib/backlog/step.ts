import { Refusal } from "../base/refusal.ts";
import type { Cursor, Transition } from "../engine/strategy/cursor.ts";
import type { TaskContext } from "../engine/turn/run-turn.ts";
import { type BacklogRecord, getBacklogRecord } from "../store/backlogs.ts";
import { readStoryAttempt, type StoryAttempt } from "../store/stories.ts";
import { completeCommit, recordIntent } from "./commit.ts";
import type { BacklogStep, Progress, StoryStep } from "./context.ts";
import { holdBacklog } from "./hold.ts";
import { type Phase, phaseOf } from "./phase.ts";
import { pickStory } from "./pick.ts";
import type { Story } from "./schema.ts";
import { setAside } from "./set-aside.ts";
import { readBacklogSpec, storiesOf } from "./spec.ts";
import { runStoryTurn, storyTurn } from "./story-turn.ts";
import { stepTriage } from "./triage.ts";
import { verifyStory } from "./verify.ts";

/** One task of the state machine. Runs the cursor's phase if the story's journal is at it, and returns the next. */
export async function stepBacklog(context: Omit<TaskContext, "capUsd">, cursor: Cursor): Promise<Transition> {
  const { platform, run } = context;
  const spec = await readBacklogSpec(platform, run.spec);
  const { backlog } = spec;
  const snapshot = await heldBacklog(context, backlog.name);
  if (!snapshot) return { outcome: "failed" };
  const step = { ...context, ...spec, capUsd: backlog.limits.costUsd, cursor, snapshot };
  const stories = await storiesOf(platform, run, backlog);
  if (!stories) return stepTriage(step);

  const key = snapshot.holder?.story;
  const attempt = key === undefined ? undefined : await readStoryAttempt(platform, backlog.name, key);
  const phase: Phase = attempt ? phaseOf(backlog, attempt, run.id) : { type: "next" };
  const due = attempt ? transitionTo(step, attempt, phase) : { outcome: "next" as const };
  // After a Wait state the cursor still says `wait`, which names no phase.
  const requested = cursor.outcome === "wait" ? "next" : cursor.outcome;
  if (due.outcome !== requested || (due.turn !== undefined && due.turn !== cursor.turn)) return due;

  const progress =
    attempt && phase.type !== "next" ? await runPhase(step, stories, attempt, phase) : await pickStory(step, stories);
  if ("outcome" in progress) return progress;
  const transition = transitionTo(step, progress, phaseOf(backlog, progress, run.id));
  // Each story has an execution of its own, so that a long backlog can't reach Step Functions' history limit.
  return transition.outcome === "next" ? { outcome: "handover" } : transition;
}

/** A run that was stored, but crashed before it took the hold, takes it here. */
async function heldBacklog(
  { platform, run }: Omit<TaskContext, "capUsd">,
  name: string,
): Promise<BacklogRecord | undefined> {
  const record = await getBacklogRecord(platform, name);
  if (record?.holder?.runId === run.id) return record;
  return holdBacklog(platform, name, run.id).catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
}

function transitionTo({ backlog, run }: BacklogStep, attempt: StoryAttempt, { type }: Phase): Transition {
  if (type === "develop") return { outcome: type, turn: storyTurn(attempt, "dev") };
  if (type === "review") return { outcome: type, turn: storyTurn(attempt, "review") };
  const last = attempt.events.at(-1);
  const isEscalated = last?.type === "escalated" && last.runId === run.id && last.round >= run.round;
  return isEscalated && backlog.onBlocked === "pause" ? { outcome: "paused", turn: attempt.key } : { outcome: type };
}

async function runPhase(step: BacklogStep, stories: Story[], attempt: StoryAttempt, phase: Phase): Promise<Progress> {
  // These two use only the journal: they may be completing a story that another run began and this one lacks.
  if (phase.type === "set_aside") return setAside(step, attempt, phase);
  if (attempt.events.at(-1)?.type === "committing") return completeCommit(step, attempt);

  const story = stories.find(({ key }) => key === attempt.key);
  if (!story) throw new Error(`${step.run.id} has no story ${attempt.key}`);
  const storyStep: StoryStep = { ...step, story, attempt };
  if (phase.type === "verify") return verifyStory(storyStep);
  if (phase.type !== "commit") return runStoryTurn(storyStep, phase.type === "develop" ? "dev" : "review");
  const withIntent = await recordIntent(storyStep);
  return withIntent.events.at(-1)?.type === "committing" ? completeCommit(step, withIntent) : withIntent;
}
