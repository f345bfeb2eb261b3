import type { Platform } from "../../platform/platform.ts";
import { getRunRecord, type RunRecord } from "../../store/runs.ts";
import { withHeartbeat } from "./heartbeat.ts";

/** Half of the two seconds within which a cancel must reach a call in flight. */
const POLL_MS = 1000;

export function isActive(run: RunRecord): boolean {
  return run.status === "pending" || run.status === "running";
}

/** Whether the execution of this epoch may still work on the run. */
export function isCurrent(run: RunRecord | undefined, epoch: number): run is RunRecord {
  return run !== undefined && isActive(run) && run.epoch === epoch;
}

/** A Lambda can't be stopped from outside, so `work` gets a signal that aborts once its run stops or has a newer execution. */
export function whileCurrent<T>(
  platform: Platform,
  run: RunRecord,
  work: (stopped: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const look = async (): Promise<void> => {
    if (!isCurrent(await getRunRecord(platform, run.id), run.epoch)) abort();
  };
  platform.closing.addEventListener("abort", abort);
  if (platform.closing.aborted) abort();
  return withHeartbeat(platform, POLL_MS, look, () => work(stop.signal)).finally(() =>
    platform.closing.removeEventListener("abort", abort),
  );
}
