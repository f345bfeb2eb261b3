import { setTimeout as delay } from "node:timers/promises";

export type Cancel = () => void;

/** The timers behind time limits, heartbeats and retries, which a test can move forward. The time of day is `Date`'s. */
export interface Clock {
  /** Milliseconds from an arbitrary start, for measuring how long something took. */
  now(): number;
  after(ms: number, act: () => void): Cancel;
  every(ms: number, act: () => void): Cancel;
  /** Ends early, with no error, if `signal` aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

function cancelOf(timer: NodeJS.Timeout): Cancel {
  return () => clearTimeout(timer);
}

export const SYSTEM_CLOCK: Clock = {
  now: () => performance.now(),
  after: (ms, act) => cancelOf(setTimeout(act, ms)),
  every: (ms, act) => cancelOf(setInterval(act, ms)),
  sleep: (ms, signal) => delay(ms, undefined, { signal }).catch(() => {}),
};
