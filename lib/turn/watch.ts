import type { Platform } from "../platform/platform.ts";
import { getRunRecord, type RunRecord } from "../store/runs.ts";

/** Half of the two seconds within which a cancel must reach a call in flight. */
const POLL_MS = 1000;

export function isActive(run: RunRecord): boolean {
  return run.status === "pending" || run.status === "running";
}

/** Whether the execution of this epoch may still work on the run. */
export function isCurrent(run: RunRecord | undefined, epoch: number): run is RunRecord {
  return run !== undefined && isActive(run) && run.epoch === epoch;
}

/** A Lambda can't be stopped from outside, so `work` gets a signal that aborts once its run has moved on. */
export async function whileCurrent<T>(
  platform: Platform,
  run: RunRecord,
  work: (stopped: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  let look: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    look = getRunRecord(platform, run.id).then(
      (now) => isCurrent(now, run.epoch) || abort(),
      // A failed look is no reason to throw away a call that is being paid for.
      (error: unknown) => platform.log.warn("Could not check for a cancel", { runId: run.id, error: String(error) }),
    );
  }, POLL_MS);
  platform.closing.addEventListener("abort", abort);
  if (platform.closing.aborted) abort();
  try {
    return await work(stop.signal);
  } finally {
    clearInterval(timer);
    platform.closing.removeEventListener("abort", abort);
    await look;
  }
}
