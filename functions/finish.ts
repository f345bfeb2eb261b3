import { finishRun } from "../lib/engine/run/finish.ts";
import type { Platform } from "../lib/platform/platform.ts";
import { type TaskHandler, taskHandler } from "./task.ts";

export function finishHandler(platform: Platform): TaskHandler {
  return taskHandler(platform, async (cursor) => {
    await finishRun(platform, cursor);
    return cursor;
  });
}
