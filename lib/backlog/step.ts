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

/** One task of the backlog machine. It does its state's phase if the story's journal is at that, and names the next. */
export async function stepBacklog(place: Omit<TaskContext, "capUsd">, cursor: Cursor): Promise<Transition> {
  const { platform, run } = place;
  const spec = await readBacklogSpec(platform, run.spec);
  const { backlog } = spec;
  const head = await heldBacklog(place, backlog.name);
  if (!head) return { outcome: "failed" };
  const step = { ...place, ...spec, capUsd: backlog.limits.costUsd, cursor, head };
  const stories = await storiesOf(platform, run, backlog);
  if (!stories) return stepTriage(step);

  const key = head.holder?.story;
  const pass = key === undefined ? undefined : await readStoryAttempt(platform, backlog.name, key);
  const phase: Phase = pass ? phaseOf(backlog, pass, run.id) : { type: "next" };
  const due = pass ? transitionTo(step, pass, phase) : { outcome: "next" as const };
  // The machine comes back from a wait with the cursor that it left with.
  const asked = cursor.outcome === "wait" ? "next" : cursor.outcome;
  if (due.outcome !== asked || (due.turn !== undefined && due.turn !== cursor.turn)) return due;

  const progress =
    pass && phase.type !== "next" ? await work(step, stories, pass, phase) : await pickStory(step, stories);
  if ("outcome" in progress) return progress;
  const move = transitionTo(step, progress, phaseOf(backlog, progress, run.id));
  // Each story has an execution of its own, so that no backlog can fill one's history.
  return move.outcome === "next" ? { outcome: "handover" } : move;
}

/** A run that was stored, but crashed before it took the hold, takes it here. */
async function heldBacklog(
  { platform, run }: Omit<TaskContext, "capUsd">,
  name: string,
): Promise<BacklogRecord | undefined> {
  const head = await getBacklogRecord(platform, name);
  if (head?.holder?.runId === run.id) return head;
  return holdBacklog(platform, name, run.id).catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
}

function transitionTo({ backlog, run }: BacklogStep, pass: StoryAttempt, { type }: Phase): Transition {
  if (type === "develop") return { outcome: type, turn: storyTurn(pass, "dev") };
  if (type === "review") return { outcome: type, turn: storyTurn(pass, "review") };
  const last = pass.events.at(-1);
  const isEscalated = last?.type === "escalated" && last.runId === run.id && last.round >= run.round;
  return isEscalated && backlog.onBlocked === "pause" ? { outcome: "paused", turn: pass.key } : { outcome: type };
}

async function work(step: BacklogStep, stories: readonly Story[], pass: StoryAttempt, phase: Phase): Promise<Progress> {
  // These need only the journal, as they may be finishing what another run began.
  if (phase.type === "set_aside") return setAside(step, pass, phase);
  if (pass.events.at(-1)?.type === "committing") return completeCommit(step, pass);

  const story = stories.find(({ key }) => key === pass.key);
  if (!story) throw new Error(`${step.run.id} has no story ${pass.key}`);
  const storyStep: StoryStep = { ...step, story, pass };
  if (phase.type === "verify") return verifyStory(storyStep);
  if (phase.type !== "commit") return runStoryTurn(storyStep, phase.type === "develop" ? "dev" : "review");
  const recorded = await recordIntent(storyStep);
  return recorded.events.at(-1)?.type === "committing" ? completeCommit(step, recorded) : recorded;
}
