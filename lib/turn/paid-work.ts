import { setTimeout as sleep } from "node:timers/promises";
import { isDiskFull } from "../platform/disk-full.ts";
import type { TurnContext } from "./context.ts";

// A task that fails is run again, and would buy its reply again. So the task that holds a reply retries the write.

const PAUSES_MS = [100, 400, 1500];
const DISK_FULL_PAUSE_MS = 250;

/** How many writes of each turn are waiting for room in this process. */
const waiting = new Map<string, number>();

const nameOf = ({ run, journal }: Pick<TurnContext, "run" | "journal">): string => `${run.id} ${journal.turn}`;

/** Whether an earlier delivery of the turn still holds a reply, as it does if a disk stays full past a task's timeout. */
export function holdsUnstoredWork(turn: Pick<TurnContext, "run" | "journal">): boolean {
  return waiting.has(nameOf(turn));
}

/** Journals what has been paid for. It waits out a full disk, and throws what a few tries don't cure. */
export async function storePaid(context: TurnContext, store: () => Promise<void>): Promise<void> {
  const name = nameOf(context);
  for (let tries = 0; ; ) {
    try {
      return await store();
    } catch (error) {
      const pauseMs = isDiskFull(error) ? DISK_FULL_PAUSE_MS : PAUSES_MS[tries++];
      if (pauseMs === undefined || context.stopped.aborted) throw error;
      waiting.set(name, (waiting.get(name) ?? 0) + 1);
      await sleep(pauseMs, undefined, { signal: context.stopped }).catch(() => {});
      const others = (waiting.get(name) ?? 1) - 1;
      if (others > 0) waiting.set(name, others);
      else waiting.delete(name);
    }
  }
}
