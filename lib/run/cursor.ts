import { z } from "zod";

/** All that crosses a state machine: where the run is, and a tag to branch on. Never text. */
export const cursorSchema = z.object({
  /** A running execution keeps its definition but meets new code after a deploy. */
  version: z.literal(1),
  runId: z.string(),
  epoch: z.number(),
  /** The turn being worked on, which names a journal. */
  turn: z.string(),
  /** Tasks run so far by this execution. */
  steps: z.number(),
  outcome: z.enum(["next", "work", "review", "wait", "done", "failed", "paused", "stopped", "handover", "crashed"]),
  waitSeconds: z.number(),
});
export type Cursor = z.infer<typeof cursorSchema>;

/**
 * An execution's history holds 25,000 events. A step adds at most 27: 5 for its task, 3 for each of 6 retries, and 2
 * each for a Choice and a Wait. After 900 steps (24,300 events) the run goes on in a new execution.
 */
export const MAX_STEPS = 900;

const GOES_ON: ReadonlySet<Cursor["outcome"]> = new Set(["next", "work", "review", "wait"]);

export function firstCursor(runId: string, epoch: number, turn: string): Cursor {
  return { version: 1, runId, epoch, turn, steps: 0, outcome: "next", waitSeconds: 0 };
}

export function moved(cursor: Cursor, move: Pick<Cursor, "outcome"> & Partial<Cursor>): Cursor {
  const next = { ...cursor, waitSeconds: 0, ...move, steps: cursor.steps + 1 };
  return next.steps >= MAX_STEPS && GOES_ON.has(next.outcome) ? { ...next, outcome: "handover" } : next;
}
