import { setTimeout as sleep } from "node:timers/promises";
import type { Platform } from "./platform/platform.ts";

const FIRST_POLL_MS = 10;
const MAX_POLL_MS = 250;

/** What `read` gives as soon as it is no longer going, or as it stands after `seconds`. */
export async function awaitStop<T>(
  { closing }: Platform,
  seconds: number,
  read: () => Promise<T>,
  isGoing: (value: T) => boolean,
): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(MAX_POLL_MS, pause * 1.25)) {
    const value = await read();
    const left = deadline - Date.now();
    if (!isGoing(value) || left <= 0 || closing.aborted) return value;
    await sleep(Math.min(pause, left));
  }
}
