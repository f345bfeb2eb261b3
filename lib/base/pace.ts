import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

let sliceBegan = 0;
/** Everything that waits resumes together, and so shares the next slice. */
let nextSlice: Promise<void> | undefined;

/**
 * Awaited between the pieces of a long computation. Every 10 ms it lets requests and timers in, since in local mode
 * one thread serves them all.
 */
export async function pace(): Promise<void> {
  if (performance.now() - sliceBegan < SLICE_MS) return;
  nextSlice ??= setImmediate().then(() => {
    sliceBegan = performance.now();
    nextSlice = undefined;
  });
  await nextSlice;
}

/** As `map`, at that pace. */
export async function mapPaced<T, R>(items: Iterable<T>, change: (item: T) => R): Promise<R[]> {
  const changed: R[] = [];
  for (const item of items) {
    await pace();
    changed.push(change(item));
  }
  return changed;
}

/** A computation that yields wherever it may be interrupted, so that callers choose whether it is. */
export type Steps<T> = Generator<undefined, T, undefined>;

export async function runPaced<T>(steps: Steps<T>): Promise<T> {
  for (;;) {
    await pace();
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** For a command, which has nobody else to answer. */
export function runAtOnce<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
