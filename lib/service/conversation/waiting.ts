import { requireRun } from "../../engine/run/control.ts";
import { isActive } from "../../engine/turn/watch.ts";
import type { Platform } from "../../platform/platform.ts";
import { pollWhile } from "../../platform/polling.ts";
import type { RunRecord } from "../../store/runs.ts";
import { followRun } from "../stream/follow.ts";
import type { RunEvent } from "../stream/schema.ts";
import { readStanding, type Standing } from "./standing.ts";

/** When to stop waiting for a run: at `until`, in epoch milliseconds, or once the client has left. */
export type Patience = { until: number; signal: AbortSignal };

export function hasRunOut({ closing }: Platform, { until, signal }: Patience): boolean {
  return signal.aborted || closing.aborted || Date.now() >= until;
}

/** It is about to be woken, or to be let in on its thread. It may come to be held instead, which no event would tell. */
export function isIdle({ state, run }: Standing): boolean {
  return state === "working" && (!isActive(run) || run.thread?.isQueued === true);
}

/** The run's standing once `isPassing` is false of it, or when patience runs out. */
export function awaitStanding(
  platform: Platform,
  id: string,
  { until, signal }: Patience,
  isPassing: (standing: Standing) => boolean = ({ state }) => state === "working",
): Promise<Standing> {
  const read = (): Promise<Standing> => readStanding(platform, id);
  return pollWhile(platform, { seconds: (until - Date.now()) / 1000, signal }, read, isPassing);
}

/** Waits until an active run stops or a paused one goes on. It reads only the run, however many requests are open. */
export async function awaitChange(platform: Platform, run: RunRecord, { until, signal }: Patience): Promise<void> {
  // Only a stop is announced, so the end of a pause is polled for. It always comes with a new epoch or status.
  const told = isActive(run) && platform.stops ? { by: platform.stops, name: run.id } : undefined;
  await pollWhile(
    platform,
    { seconds: (until - Date.now()) / 1000, signal, told },
    () => requireRun(platform, run.id),
    (now) => (isActive(run) ? isActive(now) : now.status === run.status && now.epoch === run.epoch),
  );
}

/** The run's events from its first, until it is no longer `working` or patience runs out. */
export async function* followWork(platform: Platform, id: string, patience: Patience): AsyncGenerator<RunEvent> {
  let after: string | undefined;
  do {
    const before = await awaitStanding(platform, id, patience, isIdle);
    if (before.state === "held" || isIdle(before)) return;
    for await (const event of followRun(platform, id, { ...patience, after })) {
      after = event.id;
      yield event;
    }
  } while (!hasRunOut(platform, patience) && (await readStanding(platform, id)).state === "working");
}
