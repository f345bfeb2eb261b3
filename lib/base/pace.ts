import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

let sliceStart = 0;
/** Shared by all waiting callers, so together they get one time slice. */
let nextSlice: Promise<void> | undefined;

/**
 * Await this between the steps of a long computation. It yields to the event loop every 10 ms, because in local mode
 * one thread also serves every request and timer.
 */
export async function pace(): Promise<void> {
  if (performance.now() - sliceStart < SLICE_MS) return;
  nextSlice ??= setImmediate().then(() => {
    sliceStart = performance.now();
    nextSlice = undefined;
  });
  await nextSlice;
}

export async function mapPaced<T, R>(items: Iterable<T>, fn: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    await pace();
    results.push(fn(item));
  }
  return results;
}

/** A computation that yields wherever it can pause. Run it with `runPaced` or `runSync`. */
export type Steps<T> = Generator<undefined, T, undefined>;

export async function runPaced<T>(steps: Steps<T>): Promise<T> {
  for (;;) {
    await pace();
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Runs without pausing, for the CLI, which has no requests to serve meanwhile. */
export function runSync<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
