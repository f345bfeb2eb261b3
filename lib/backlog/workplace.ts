import type { Cursor, Move } from "../engine/strategy/cursor.ts";
import type { Workplace } from "../engine/turn/work.ts";
import type { Head } from "../store/backlogs.ts";
import { getRunRecord } from "../store/runs.ts";
import type { Pass } from "../store/stories.ts";
import { moveHead } from "./head.ts";
import type { Story } from "./schema.ts";
import type { BacklogSpec } from "./spec.ts";

/** What one task of the backlog machine has to go on. */
export type BacklogStep = Workplace & BacklogSpec & { cursor: Cursor; head: Head };

export type StoryStep = BacklogStep & { story: Story; pass: Pass };

/** A phase gives the pass as it leaves it, or else says where the machine goes meanwhile. */
export type Progress = Pass | Move;

export const STOPPED: Move = { outcome: "stopped" };

/** Moves the head for a run. Undefined, with nothing moved, if the backlog has passed to another run or execution. */
export async function moveHeld(
  { platform, run, backlog }: BacklogStep,
  edit: (head: Head) => Promise<Head | undefined>,
): Promise<Head | undefined> {
  let isHeld = false;
  const head = await moveHead(platform, backlog.name, async (now) => {
    // The epoch is read after the head, so a late delivery can't write over what a later execution has done.
    isHeld = now.holder?.runId === run.id && (await getRunRecord(platform, run.id))?.epoch === run.epoch;
    return isHeld ? edit(now) : undefined;
  });
  return isHeld ? head : undefined;
}
