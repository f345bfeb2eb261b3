import type { Log } from "../../platform/platform.ts";

/** Calls `beat` every `ms` while `work` goes on. A failed beat is no reason to drop work that is being paid for. */
export async function withHeartbeat<T>(
  log: Log,
  ms: number,
  beat: () => Promise<unknown>,
  work: () => Promise<T>,
): Promise<T> {
  let last: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    last = beat().catch((error: unknown) => log.warn("A heartbeat failed", { error: String(error) }));
  }, ms);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await last;
  }
}
