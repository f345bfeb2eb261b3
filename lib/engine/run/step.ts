import { DISK_FULL, isDiskFull } from "../../platform/disk-full.ts";
import type { Platform } from "../../platform/platform.ts";
import { readRunAndJournal } from "../../store/journal.ts";
import { openParkOfTurn } from "../park/of-turns.ts";
import { advanceCursor, type Cursor } from "../strategy/cursor.ts";
import { STRATEGIES } from "../strategy/index.ts";
import { cacheResult } from "../strategy/recent-results.ts";
import { holdsUnstoredWork } from "../turn/paid-work.ts";
import type { Invocation } from "../turn/run-turn.ts";
import { endToolSessions } from "../turn/tool-sessions.ts";
import { isCurrent } from "../turn/watch.ts";
import { markRunning } from "./execution.ts";
import { readSpec } from "./spec.ts";

/** One task of a state machine. A full disk is no fault of the run's, which waits for room however long that takes. */
export async function stepRun(platform: Platform, cursor: Cursor, invocation: Invocation): Promise<Cursor> {
  const waiting = advanceCursor(cursor, { outcome: "wait", waitSeconds: 1 });
  if (holdsUnstoredWork(cursor.runId, cursor.turn)) return waiting;
  return takeStep(platform, cursor, invocation).catch((error: unknown) => {
    if (!isDiskFull(error)) throw error;
    platform.log.warn(DISK_FULL, { runId: cursor.runId, turn: cursor.turn });
    return waiting;
  });
}

async function takeStep(platform: Platform, cursor: Cursor, invocation: Invocation): Promise<Cursor> {
  const { run: stored, journal } = await readRunAndJournal(platform, cursor.runId, cursor.turn);
  const run = stored?.status === "pending" ? await markRunning(platform, cursor) : stored;
  // A run that was cancelled between two tasks, as in a wait, had no turn at work to end its sessions.
  if (run?.status === "cancelled" && invocation.task !== "data") await endToolSessions(platform, run.id);
  if (!isCurrent(run, cursor.epoch)) return advanceCursor(cursor, { outcome: "stopped" });

  if (run.backlog) {
    // Loaded on first use, so that a protocol's first turn doesn't wait for it.
    const { stepBacklog } = await import("../../backlog/step.ts");
    return advanceCursor(cursor, await stepBacklog({ platform, run, journal, invocation }, cursor));
  }

  const { protocol, input, staleEdges = [], pins = [] } = await readSpec(platform, run.spec);
  const step = {
    platform,
    run,
    journal,
    invocation,
    capUsd: protocol.limits.costUsd,
    cursor,
    protocol,
    input,
    staleEdges,
    workspace: { storage: platform, runId: run.id, protocol, pins },
  };
  const move = await STRATEGIES[protocol.strategy].step(step);
  cacheResult(run, journal);
  // The data Lambda can reach no park. One that it records is opened when the run stops.
  if (invocation.task !== "data") await openParkOfTurn(platform, run, journal.turn, journal.entries.at(-1));
  return advanceCursor(cursor, move);
}
