import type { Context } from "aws-lambda";
import type { Means } from "../lib/experiment/results/measure.ts";
import { type UpkeepEvent, upkeepEventSchema } from "../lib/experiment/results/upkeep.ts";
import { doUpkeep } from "../lib/experiment/results/upkeep-task.ts";
import type { Platform } from "../lib/platform/platform.ts";

/** Time to save what has been done. */
const MARGIN_MS = 60_000;

/** An experiment's work in the background. The cause of a failure goes to the log, and not into the history. */
export function upkeepHandler(
  platform: Platform,
  runScripts: Means["runScripts"],
): (event: unknown, context: Context) => Promise<UpkeepEvent> {
  return async (payload, context) => {
    const event = upkeepEventSchema.parse(payload);
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    const timer = setTimeout(stop, context.getRemainingTimeInMillis() - MARGIN_MS);
    platform.closing.addEventListener("abort", stop);
    if (platform.closing.aborted) stop();
    try {
      await doUpkeep(platform, event, { signal: stopping.signal, runScripts });
      return event;
    } catch (error) {
      if (stopping.signal.aborted) return event;
      const cause = error instanceof Error ? error.stack : String(error);
      platform.log.error("A task failed", { experiment: event.experiment, error: cause });
      throw Object.assign(new Error("The function's log has the cause"), { name: "Consort.TaskFailed" });
    } finally {
      clearTimeout(timer);
      platform.closing.removeEventListener("abort", stop);
    }
  };
}
