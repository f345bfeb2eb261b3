import { inTransaction, type Sqlite } from "./sqlite.ts";

/** `work` may be run twice, so it must have no effect outside the database. */
export type InTurn = <T>(kind: "read" | "write", work: () => T) => Promise<T>;

/** `run` does the work, and returns the way to give its caller the result. */
type Waiting = { kind: "read" | "write"; run(): () => void; reject(error: unknown): void };

/**
 * Runs each piece of work after the requests and timers that are due. Otherwise a run that never waits for a network
 * would keep the process to itself. Writes that waited together share one commit, which costs more than a write does,
 * and nobody hears a result before it.
 */
export function batched(sqlite: Sqlite): InTurn {
  const waiting: Waiting[] = [];

  function settle(batch: Waiting[]): void {
    const runAll = (): (() => void)[] => batch.map(({ run }) => run());
    try {
      if (!sqlite.open) throw new Error("The table is closed");
      const answers = batch.some(({ kind }) => kind === "write") ? inTransaction(sqlite, runAll) : runAll();
      for (const answer of answers) answer();
    } catch (error) {
      // Nothing was written. Each is now tried alone, so that one refused write fails no other.
      if (batch.length === 1) batch[0]?.reject(error);
      else for (const one of batch) settle([one]);
    }
  }

  return (kind, work) =>
    new Promise((resolve, reject) => {
      const run = (): (() => void) => {
        const result = work();
        return () => resolve(result);
      };
      if (waiting.push({ kind, run, reject }) === 1) setImmediate(() => settle(waiting.splice(0)));
    });
}
