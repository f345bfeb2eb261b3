import { requireRun } from "../../../../lib/engine/run/control.ts";
import type { RunPlatform } from "../../../../lib/engine/run/kind.ts";
import { NEEDS_ANSWER } from "../../../../lib/engine/run/stop.ts";
import { isActive } from "../../../../lib/engine/turn/watch.ts";
import { stateOf } from "../../../../lib/service/view/request.ts";
import { listRequestsOfRun, type RequestRecord } from "../../../../lib/store/requests.ts";
import { getRunRecord, type RunRecord } from "../../../../lib/store/runs.ts";
import { getThreadRecord } from "../../../../lib/store/threads.ts";

/** A run, and what it waits for. */
export type Standing = {
  run: RunRecord;
  /** Its open requests, oldest first. */
  open: RequestRecord[];
  /** The paused run that it is queued behind on its thread. */
  heldBy: string | undefined;
};

export function needsAnswer({ status, error }: RunRecord): boolean {
  return status === "paused" && error?.code === NEEDS_ANSWER;
}

async function pausedAhead(platform: RunPlatform, run: RunRecord): Promise<string | undefined> {
  if (!run.thread?.isQueued || !isActive(run)) return undefined;
  const first = (await getThreadRecord(platform, run.thread.name))?.queue[0];
  return first && (await getRunRecord(platform, first.runId))?.status === "paused" ? first.runId : undefined;
}

export async function readStanding(platform: RunPlatform, id: string): Promise<Standing> {
  const run = await requireRun(platform, id);
  const requests = isActive(run) || run.status === "paused" ? await listRequestsOfRun(platform, id) : [];
  return {
    run,
    open: requests.filter((request) => stateOf(request) === "open"),
    heldBy: await pausedAhead(platform, run),
  };
}
