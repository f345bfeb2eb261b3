import { DISK_FULL, isDiskFull } from "../../platform/disk-full.ts";
import { readRunAndJournal } from "../../store/journal.ts";
import { advanceCursor, type Cursor } from "../strategy/cursor.ts";
import { holdsUnstoredWork } from "../turn/paid-work.ts";
import type { Invocation } from "../turn/run-turn.ts";
import { endToolSessions } from "../turn/tool-sessions.ts";
import { isCurrent } from "../turn/watch.ts";
import { markRunning } from "./execution.ts";
import type { RunPlatform } from "./kind.ts";

/** One task of a state machine. A full disk is no fault of the run's, which waits for room however long that takes. */
export async function stepRun(platform: RunPlatform, cursor: Cursor, invocation: Invocation): Promise<Cursor> {
  const waiting = advanceCursor(cursor, { outcome: "wait", waitSeconds: 1 });
  if (holdsUnstoredWork(cursor.runId, cursor.turn)) return waiting;
  return takeStep(platform, cursor, invocation).catch((error: unknown) => {
    if (!isDiskFull(error)) throw error;
    platform.log.warn(DISK_FULL, { runId: cursor.runId, turn: cursor.turn });
    return waiting;
  });
}

async function takeStep(platform: RunPlatform, cursor: Cursor, invocation: Invocation): Promise<Cursor> {
  const { run: stored, journal } = await readRunAndJournal(platform, cursor.runId, cursor.turn);
  const run = stored?.status === "pending" ? await markRunning(platform, cursor) : stored;
  // A run that was cancelled between two tasks, as in a wait, had no turn at work to end its sessions.
  if (run?.status === "cancelled" && invocation.task !== "data") await endToolSessions(platform, run.id);
  if (!isCurrent(run, cursor.epoch)) return advanceCursor(cursor, { outcome: "stopped" });

  const kind = await platform.kindOf(run);
  return advanceCursor(cursor, await kind.step({ platform, run, journal, invocation }, cursor));
}
