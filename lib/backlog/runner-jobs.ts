import { awaitJob, jobId, type Reported } from "../engine/job/queue.ts";
import type { Transition } from "../engine/strategy/cursor.ts";
import type { Order } from "../store/job-orders.ts";
import { nextIndex, type StoryAttempt } from "../store/stories.ts";
import { worktreeOf } from "./attempt.ts";
import type { BacklogStep } from "./context.ts";

export type Repository = { pool: string; branch: string };

type Place = { backlog: string; branch: string; worktree: { story: string; runId: string } };

/**
 * A job in the story's worktree. Its id comes from its place in the story's journal, not from the run, so a run that
 * takes over a commit asks for the same job, and the runner finds the commit that carries that id.
 */
export function awaitStoryJob<Type extends Order["type"]>(
  { platform, run, head }: BacklogStep,
  { pool, branch }: Repository,
  pass: StoryAttempt,
  type: Type,
  order: (place: Place) => Extract<Order, { type: Type }>,
): Promise<Reported<Type> | Transition> {
  const { runId, runner } = worktreeOf(pass);
  return awaitJob(platform, run, {
    id: jobId(head.name, head.createdAt, pass.key, nextIndex(pass)),
    pool,
    type,
    backlog: head.name,
    node: pass.key,
    // A run that takes over a commit lets any runner look for it, or one that is lost for good would hold the backlog.
    pinnedTo: pass.events.at(-1)?.runId === run.id ? runner : undefined,
    order: () => order({ backlog: head.name, branch, worktree: { story: pass.key, runId } }),
  });
}
