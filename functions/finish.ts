import { finishRun } from "../lib/engine/run/finish.ts";
import type { Platform } from "../lib/platform/platform.ts";
import { type TaskHandler, taskHandler } from "./task.ts";
import { withRunKinds } from "./wiring.ts";

export function finishHandler(host: Platform): TaskHandler {
  const platform = withRunKinds(host);
  return taskHandler(platform, async (cursor) => {
    await finishRun(platform, cursor);
    return cursor;
  });
}
