import type { Platform } from "../../platform/platform.ts";

/** Calls `beat` every `ms` while `work` goes on. A failed beat is no reason to drop work that is being paid for. */
export async function withHeartbeat<T>(
  { clock, log }: Platform,
  ms: number,
  beat: () => Promise<unknown>,
  work: () => Promise<T>,
): Promise<T> {
  let last: Promise<unknown> | undefined;
  const cancel = clock.every(ms, () => {
    last = beat().catch((error: unknown) => log.warn("A heartbeat failed", { error: String(error) }));
  });
  try {
    return await work();
  } finally {
    cancel();
    await last;
  }
}
