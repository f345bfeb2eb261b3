import { changeRunRecord, type RunRecord } from "../../store/runs.ts";
import { isActive } from "../turn/watch.ts";
import type { RunPlatform } from "./kind.ts";

/** What a run may be waiting for, which has now come. */
export type Arrival = {
  /** The code of the pause that it ends. */
  code: string;
  /** Whether an active run can be doing nothing but wait for it, so that a new execution would abort no call. */
  isOnlyWaiting?(run: RunRecord): Promise<boolean>;
};

/**
 * Gives a run that paused for this a new epoch, whose execution the caller starts. Unlike a resume, it retries nothing
 * that failed. An active run is written unchanged, so that if it is about to pause, it looks again first.
 */
export async function wakeRun(
  platform: RunPlatform,
  id: string,
  { code, isOnlyWaiting }: Arrival,
): Promise<{ run: RunRecord; wasPaused: boolean } | undefined> {
  let [wasPaused, isWoken] = [false, false];
  const run = await changeRunRecord(platform, id, async (now) => {
    wasPaused = now.status === "paused" && now.error?.code === code && !now.deleting;
    isWoken = wasPaused || (isActive(now) && (await isOnlyWaiting?.(now)) === true);
    const running = { status: "running", error: undefined, stoppedAt: undefined, summary: undefined } as const;
    return isWoken ? { ...now, ...running, epoch: now.epoch + 1 } : isActive(now) ? now : undefined;
  });
  return run && isWoken ? { run, wasPaused } : undefined;
}
