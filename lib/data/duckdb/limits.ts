import type { DuckDBConnection } from "@duckdb/node-api";
import { TimedOut, withDeadline } from "../../providers/tool/deadline.ts";
import type { Limits } from "../workspace/engine.ts";
import { DataError } from "./files.ts";
import { withDatabase } from "./instance.ts";

export const MAX_COLUMNS = 2_000;

export const OUT_OF_MEMORY =
  "The SQL needed too much memory and was stopped. Look for a join without a condition, or a huge list or string.";

const INTERRUPT_EVERY_MS = 20;

/** Gives `work` one signal for both limits. Running out of time is a `DataError`; an abort keeps its own reason. */
export async function withinLimits<T>(limits: Limits, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const seconds = limits.timeoutMs / 1000;
  try {
    return await withDeadline(seconds, limits.signal, work);
  } catch (error) {
    if (limits.signal.aborted || !(error instanceof TimedOut)) throw error;
    throw new DataError(
      `The SQL ran for more than ${seconds} s and was stopped. Look for a join without a condition, or endless recursion.`,
    );
  }
}

/** `withDatabase` with a signal, for Consort's own SQL over an agent's results, which may be of any size. */
export function withInterruptibleDatabase<T>(
  scratchDir: string,
  signal: AbortSignal,
  work: (connection: DuckDBConnection) => Promise<T>,
): Promise<T> {
  return withDatabase(scratchDir, async (connection) => {
    // Interrupts repeatedly, because DuckDB ignores an interrupt that arrives between two statements.
    const watch = setInterval(() => signal.aborted && connection.interrupt(), INTERRUPT_EVERY_MS);
    try {
      signal.throwIfAborted();
      return await work(connection);
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof Error && isOutOfMemory(error.message) ? new DataError(OUT_OF_MEMORY) : error;
    } finally {
      clearInterval(watch);
    }
  });
}

export function isOutOfMemory(duckdbMessage: string): boolean {
  return duckdbMessage.startsWith("Out of Memory Error");
}
