import { setTimeout as delay } from "node:timers/promises";
import { inject, vi } from "vitest";
import type { Cancel, Clock } from "../../lib/platform/clock.ts";
import { startDeployment } from "./deployment.ts";
import { useWorld } from "./world.ts";

// A clock that runs as the real one does, and that a test can also move forward. Each test file has its own. Give it
// to a local deployment as `clock`. The AWS lane's functions are other processes, so there the same tests really wait.

export const IS_REAL_TIME = Boolean(inject("assembly"));

/** A time limit for a test to outlast with `elapse`. Locally it is so long that a slow machine can't reach it first. */
export const LIMIT_SECONDS = IS_REAL_TIME ? 4 : 100;

const RealDate = Date;
let skippedMs = 0;

const MovedDate = new Proxy(RealDate, {
  construct: (_, args) => Reflect.construct(RealDate, args.length > 0 ? args : [RealDate.now() + skippedMs]),
  get: (_, name) => (name === "now" ? () => RealDate.now() + skippedMs : RealDate[name]),
});

/** For each timer that is set, the way to set it again after time has moved. */
const timers = new Set<() => void>();
/** When each sleep ends. */
const sleepers = new Map<() => void, number>();

function after(ms: number, act: () => void): Cancel {
  const dueAt = clock.now() + ms;
  let timer: NodeJS.Timeout;
  const cancel = () => {
    clearTimeout(timer);
    timers.delete(set);
  };
  const set = () => {
    clearTimeout(timer);
    timer = setTimeout(fire, Math.max(0, Math.ceil(dueAt - clock.now())));
  };
  const fire = () => {
    if (clock.now() < dueAt) return set();
    cancel();
    act();
  };
  timers.add(set);
  set();
  return cancel;
}

export const clock: Clock = {
  now: () => performance.now() + skippedMs,
  after,
  every(ms, act) {
    const tick = () => {
      cancel = after(ms, tick);
      act();
    };
    let cancel = after(ms, tick);
    return () => cancel();
  },
  sleep: (ms, signal) =>
    new Promise((resolve) => {
      if (signal.aborted) return resolve();
      const wake = () => {
        cancel();
        sleepers.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const cancel = after(ms, wake);
      sleepers.set(wake, clock.now() + ms);
      signal.addEventListener("abort", wake);
    }),
};

/** Lets `ms` pass for the clock and for `Date`, and the timers that are due fire. */
export async function elapse(ms: number): Promise<void> {
  if (IS_REAL_TIME) return delay(ms);
  vi.stubGlobal("Date", MovedDate);
  skippedMs += Math.ceil(ms);
  for (const set of timers) set();
  await delay(1);
}

/** The same clock, except that a sleep or a Wait state makes its time pass at once. */
export const hastyClock: Clock = { ...clock, sleep: elapse };

/** Until `work` is done, time jumps to the end of each sleep and each Wait state. */
export async function fastForward<T>(work: PromiseLike<T>): Promise<T> {
  const result = Promise.resolve(work);
  const done = Promise.allSettled([result]);
  while (!(await Promise.race([done, delay(10)]))) {
    if (sleepers.size > 0 && !IS_REAL_TIME) await elapse(Math.max(0, Math.min(...sleepers.values()) - clock.now()));
  }
  return result;
}

/** As `useWorld`, with a deployment that runs on this clock. */
export function useWorldWithClock() {
  return useWorld(() => startDeployment({ clock }));
}
