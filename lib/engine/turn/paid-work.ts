import { isDiskFull } from "../../platform/disk-full.ts";
import type { TurnContext } from "./context.ts";

// A task that fails is run again, and would pay for its reply again. So the task that holds a reply retries the write.

const PAUSES_MS = [100, 400, 1500];
const PAUSE_MS = 500;

/** The turns in this process that hold something which they have failed to store. */
const unstored = new Set<{ runId: string; turn: string }>();

/** Whether an earlier task of the turn still holds a reply, as it does if a disk stays full past a task's timeout. */
export function holdsUnstoredWork(runId: string, turn: string): boolean {
  return [...unstored].some((held) => held.runId === runId && held.turn === turn);
}

/**
 * Stores what has been paid for, waiting out a full disk. Any other error gets four tries, and is then thrown. Given
 * `report`, it is handed to that instead, and the tries go on until either the work or the report has been stored.
 */
export async function storePaidWork(
  { platform, run, journal, stopped }: TurnContext,
  store: () => Promise<void>,
  report?: (error: unknown) => Promise<void>,
): Promise<void> {
  const held = { runId: run.id, turn: journal.turn };
  try {
    for (let tries = 0; ; ) {
      try {
        return await store();
      } catch (error) {
        unstored.add(held);
        const pauseMs = isDiskFull(error) ? PAUSE_MS : PAUSES_MS[tries++];
        if (stopped.aborted || (pauseMs === undefined && !report)) throw error;
        if (
          pauseMs === undefined &&
          (await report?.(error).then(
            () => true,
            () => false,
          ))
        )
          return;
        await platform.clock.sleep(pauseMs ?? PAUSE_MS, stopped);
      }
    }
  } finally {
    unstored.delete(held);
  }
}
