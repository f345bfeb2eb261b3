import type { DataEngine } from "../lib/data/workspace/engine.ts";
import { stepRun } from "../lib/engine/run/step.ts";
import type { Invocation } from "../lib/engine/turn/run-turn.ts";
import type { Platform } from "../lib/platform/platform.ts";
import { type TaskHandler, taskHandler } from "./task.ts";
import { withRunKinds } from "./wiring.ts";

/** The turn, gate and data Lambdas all replay the same journal, and each does the part that is its own. */
export function turnHandler(host: Platform, task: Invocation["task"], engine?: DataEngine): TaskHandler {
  const platform = withRunKinds(host);
  return taskHandler(platform, (cursor, context) =>
    stepRun(platform, cursor, { task, engine, remainingMs: () => context.getRemainingTimeInMillis() }),
  );
}
