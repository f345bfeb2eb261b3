import type { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Platform } from "./platform.ts";

const FIRST_POLL_MS = 10;
const MAX_POLL_MS = 250;
/** When an emitter announces changes, polling only catches one that it missed. */
const TOLD_POLL_MS = 2000;

type Waiting = { seconds: number; signal?: AbortSignal; told?: { by: EventEmitter; name: string } };

/** Polls `read` while `isGoing`, until `seconds` have passed or `signal` aborts. `told` wakes it early. */
export async function pollWhile<T>(
  { closing }: Platform,
  { seconds, signal, told }: Waiting,
  read: () => Promise<T>,
  isGoing: (value: T) => boolean,
): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(MAX_POLL_MS, pause * 1.25)) {
    const woken = new AbortController();
    const wake = (): void => woken.abort();
    // Listening begins before the read, so that a change just after it is not missed.
    told?.by.on(told.name, wake);
    for (const end of [closing, signal]) end?.addEventListener("abort", wake);
    try {
      const value = await read();
      const left = deadline - Date.now();
      if (!isGoing(value) || left <= 0 || closing.aborted || signal?.aborted) return value;
      await sleep(Math.min(told ? TOLD_POLL_MS : pause, left), undefined, { signal: woken.signal }).catch(() => {});
      if (signal?.aborted) return value;
    } finally {
      told?.by.off(told.name, wake);
      for (const end of [closing, signal]) end?.removeEventListener("abort", wake);
    }
  }
}

/** Polls `read` until its value has stopped, or `seconds` have passed. With `runId`, `stops` wakes it early. */
export function awaitStop<T>(
  platform: Platform,
  seconds: number,
  read: () => Promise<T>,
  isGoing: (value: T) => boolean,
  runId?: string,
): Promise<T> {
  const told = platform.stops && runId !== undefined ? { by: platform.stops, name: runId } : undefined;
  return pollWhile(platform, { seconds, told }, read, isGoing);
}
