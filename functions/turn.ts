import type { Platform } from "../lib/platform/platform.ts";
import { stepRun } from "../lib/run/step.ts";
import type { Invocation } from "../lib/turn/work.ts";
import { type TaskHandler, taskHandler } from "./task.ts";

/** The turn Lambda makes the agents' calls, and the gate Lambda the critics'. Both replay the same journal. */
export function turnHandler(platform: Platform, task: Invocation["task"]): TaskHandler {
  return taskHandler(platform, (cursor, context) =>
    stepRun(platform, cursor, { task, remainingMs: () => context.getRemainingTimeInMillis() }),
  );
}
