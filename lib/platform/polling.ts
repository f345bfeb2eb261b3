import { setTimeout as sleep } from "node:timers/promises";
import type { Platform } from "./platform.ts";

const FIRST_POLL_MS = 10;
const MAX_POLL_MS = 250;
/** When `stops` announces a stop, polling only catches one that it missed. */
const TOLD_POLL_MS = 2000;

/** Polls `read` until its value has stopped, or `seconds` have passed. With `runId`, `stops` wakes it early. */
export async function awaitStop<T>(
  { closing, stops }: Platform,
  seconds: number,
  read: () => Promise<T>,
  isGoing: (value: T) => boolean,
  runId?: string,
): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  const told = runId === undefined ? undefined : stops;
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(MAX_POLL_MS, pause * 1.25)) {
    const woken = new AbortController();
    const wake = (): void => woken.abort();
    // Listening begins before the read, so that a stop just after it is not missed.
    told?.on(runId ?? "", wake);
    closing.addEventListener("abort", wake);
    try {
      const value = await read();
      const left = deadline - Date.now();
      if (!isGoing(value) || left <= 0 || closing.aborted) return value;
      await sleep(Math.min(told ? TOLD_POLL_MS : pause, left), undefined, { signal: woken.signal }).catch(() => {});
    } finally {
      told?.off(runId ?? "", wake);
      closing.removeEventListener("abort", wake);
    }
  }
}
