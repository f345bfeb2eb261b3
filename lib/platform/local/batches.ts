import type { Sqlite } from "./sqlite.ts";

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

  /** Undefined, with nothing written, if any of it fails. */
  function runTogether(batch: Waiting[]): (() => void)[] | undefined {
    try {
      sqlite.exec("BEGIN IMMEDIATE");
      const answers = batch.map(({ run }) => run());
      sqlite.exec("COMMIT");
      return answers;
    } catch {
      if (sqlite.inTransaction) sqlite.exec("ROLLBACK");
      return undefined;
    }
  }

  function flush(): void {
    const batch = waiting.splice(0);
    const canShare = sqlite.open && batch.filter(({ kind }) => kind === "write").length > 1;
    // After a failure each is run alone, so that one refused write fails no other.
    const answers = (canShare && runTogether(batch)) || batch.map(runAlone);
    for (const answer of answers) answer();
  }

  return (kind, work) =>
    new Promise((resolve, reject) => {
      const run = (): (() => void) => {
        const result = work();
        return () => resolve(result);
      };
      if (waiting.push({ kind, run, reject }) === 1) setImmediate(flush);
    });
}

function runAlone({ run, reject }: Waiting): () => void {
  try {
    return run();
  } catch (error) {
    return () => reject(error);
  }
}
