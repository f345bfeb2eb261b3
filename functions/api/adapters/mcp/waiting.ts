import type { ServerContext } from "@modelcontextprotocol/server";
import { requireRun } from "../../../../lib/engine/run/control.ts";
import { isActive } from "../../../../lib/engine/turn/watch.ts";
import { pollWhile } from "../../../../lib/platform/polling.ts";
import { endOfFeed } from "../../../../lib/service/stream/feed-end.ts";
import { followRun } from "../../../../lib/service/stream/follow.ts";
import type { RunEvent } from "../../../../lib/service/stream/schema.ts";
import type { RunRecord } from "../../../../lib/store/runs.ts";
import type { Call } from "./call.ts";

function progressText(event: RunEvent): string | undefined {
  switch (event.type) {
    case "node.started":
      return `${event.turn} started`;
    case "node.finished":
      return `${event.turn} ${event.status}${event.scripted ? " (scripted)" : ""}`;
    case "node.retrying":
      return `${event.turn} will try again: ${event.message}`;
    case "tool.called":
      return `${event.turn} calls ${event.name}`;
    case "request.opened":
      return `${event.turn} waits for a person`;
    default:
      return undefined;
  }
}

async function awaitChange({ platform, left, until }: Call, run: RunRecord): Promise<void> {
  // Only a stop is announced, so the end of a pause is polled for. It always comes with a new epoch or status.
  const told = isActive(run) && platform.stops ? { by: platform.stops, name: run.id } : undefined;
  await pollWhile(
    platform,
    { seconds: (until - Date.now()) / 1000, signal: left, told },
    () => requireRun(platform, run.id),
    (now) => (isActive(run) ? isActive(now) : now.status === run.status && now.epoch === run.epoch),
  );
}

/**
 * Gives a function that waits until an active run stops or a paused one goes on, or else until the call is over.
 * Events are read only for a client that asked for progress and can get it in time.
 */
export function waiterFor(call: Call, { mcpReq }: ServerContext, isNewRun: boolean): (run: RunRecord) => Promise<void> {
  const { platform, left, until, canStream } = call;
  const progressToken = mcpReq._meta?.progressToken;
  let after: string | undefined;
  let progress = 0;
  return async (run: RunRecord): Promise<void> => {
    if (progressToken === undefined || !canStream || !isActive(run)) return awaitChange(call, run);
    if (!isNewRun) after ??= await endOfFeed(platform, run);
    const timeUp = new AbortController();
    const timer = setTimeout(() => timeUp.abort(), until - Date.now());
    try {
      for await (const event of followRun(platform, run.id, {
        after,
        signal: AbortSignal.any([left, timeUp.signal]),
      })) {
        after = event.id;
        const message = progressText(event);
        if (message === undefined || left.aborted) continue;
        await mcpReq.notify({
          method: "notifications/progress",
          params: { progressToken, progress: ++progress, message },
        });
      }
    } finally {
      clearTimeout(timer);
    }
  };
}
