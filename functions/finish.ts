import type { Context } from "aws-lambda";
import { finishRun } from "../lib/engine/run/finish.ts";
import { doDeletion } from "../lib/experiment/results/deletion-task.ts";
import type { Platform } from "../lib/platform/platform.ts";
import { taskHandler } from "./task.ts";
import { isUpkeep, upkeepHandler } from "./upkeep.ts";
import { withRunKinds } from "./wiring.ts";

/** Ends a run's execution, or deletes a large experiment a minute at a time. */
export function finishHandler(host: Platform): (event: unknown, context: Context) => Promise<unknown> {
  const platform = withRunKinds(host);
  const finish = taskHandler(platform, async (cursor) => {
    await finishRun(platform, cursor);
    return cursor;
  });
  const deletion = upkeepHandler(platform, {
    work: (event, signal) => doDeletion(platform, event, signal).then(() => false),
    marginMs: 10_000,
  });
  return (event, context) => (isUpkeep(event) ? deletion : finish)(event, context);
}
