import type { Cursor, Transition } from "../engine/strategy/cursor.ts";
import type { TaskContext } from "../engine/turn/run-turn.ts";
import type { BacklogRecord } from "../store/backlogs.ts";
import { getRunRecord } from "../store/runs.ts";
import type { StoryAttempt } from "../store/stories.ts";
import { updateBacklog } from "./record.ts";
import type { Story } from "./schema.ts";
import type { BacklogSpec } from "./spec.ts";

/** What one task of the backlog machine has to go on. */
export type BacklogStep = TaskContext & BacklogSpec & { cursor: Cursor; head: BacklogRecord };

export type StoryStep = BacklogStep & { story: Story; pass: StoryAttempt };

/** A phase gives the pass as it leaves it, or else says where the machine goes meanwhile. */
export type Progress = StoryAttempt | Transition;

export const STOPPED: Transition = { outcome: "stopped" };

/** Moves the head for a run. Undefined, with nothing moved, if the backlog has passed to another run or execution. */
export async function updateHeldBacklog(
  { platform, run, backlog }: BacklogStep,
  edit: (head: BacklogRecord) => Promise<BacklogRecord | undefined>,
): Promise<BacklogRecord | undefined> {
  let isHeld = false;
  const head = await updateBacklog(platform, backlog.name, async (now) => {
    // The epoch is read after the head, so a late delivery can't write over what a later execution has done.
    isHeld = now.holder?.runId === run.id && (await getRunRecord(platform, run.id))?.epoch === run.epoch;
    return isHeld ? edit(now) : undefined;
  });
  return isHeld ? head : undefined;
}
