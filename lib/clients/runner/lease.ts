import { messageOf } from "./job.ts";
import { type LeasedJob, type Pool, pause } from "./pool.ts";

/**
 * Renews a job's lease while `work` runs. Its signal aborts when the runner is stopped, when a heartbeat is refused,
 * and when none has got through for the length of the lease, since another runner may have the job by then.
 */
export async function underLease<T>(
  pool: Pool,
  job: LeasedJob,
  { seconds, stop }: { seconds: number; stop: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const over = new AbortController();
  const { signal } = over;
  const onStop = (): void => over.abort(new Error("the runner is stopping"));
  const expiry = setTimeout(() => over.abort(new Error("its lease has expired")), seconds * 1000);
  const beat = async (): Promise<void> => {
    for (;;) {
      await pause((seconds * 1000) / 3, signal);
      if (signal.aborted) return;
      await pool.renew(job, signal);
      if (!signal.aborted) expiry.refresh();
    }
  };
  if (stop.aborted) onStop();
  stop.addEventListener("abort", onStop);
  const beating = beat().catch((error: unknown) => over.abort(new Error(messageOf(error))));
  try {
    return await work(signal);
  } finally {
    stop.removeEventListener("abort", onStop);
    clearTimeout(expiry);
    over.abort();
    // A heartbeat that arrived after the release would undo it.
    if (stop.aborted) await beating.then(() => pool.release(job));
  }
}
