import { requireRun } from "../../engine/run/control.ts";
import { NEEDS_ANSWER } from "../../engine/run/stop.ts";
import { isActive } from "../../engine/turn/watch.ts";
import type { Storage } from "../../platform/platform.ts";
import { listRequestsOfRun, type RequestRecord } from "../../store/requests.ts";
import { getRunRecord, type RunRecord } from "../../store/runs.ts";
import { getThreadRecord } from "../../store/threads.ts";
import { stateOf } from "../view/request.ts";

/** A run as the other side of a conversation sees it. Only a `working` one goes on by itself. */
export type Standing = { run: RunRecord } & (
  | { state: "working" | "paused" | "ended" }
  | { state: "asking"; requests: RequestRecord[] }
  /** It is queued on its thread, behind a run that waits for a person. */
  | { state: "held"; by: Standing }
);

/** A map may ask thousands of questions at once. The others are shown once these have been answered. */
export const MAX_REQUESTS_SHOWN = 20;

export function hasFailed({ status }: RunRecord): boolean {
  return status === "failed" || status === "limit_reached";
}

/** Oldest first. A run that is at work on one branch may have some on another. */
export async function openRequestsOf(storage: Storage, { id }: RunRecord): Promise<RequestRecord[]> {
  return (await listRequestsOfRun(storage, id)).filter((request) => stateOf(request) === "open");
}

export async function standingOf(storage: Storage, run: RunRecord): Promise<Standing> {
  if (isActive(run)) {
    const by = await holderOf(storage, run);
    return by ? { run, state: "held", by } : { run, state: "working" };
  }
  if (run.status !== "paused") return { run, state: "ended" };
  if (run.error?.code !== NEEDS_ANSWER) return { run, state: "paused" };
  const requests = await openRequestsOf(storage, run);
  // With none open, the last has just been answered or has expired, and the run is about to be woken.
  return requests.length > 0 ? { run, state: "asking", requests } : { run, state: "working" };
}

export async function readStanding(storage: Storage, id: string): Promise<Standing> {
  return standingOf(storage, await requireRun(storage, id));
}

async function holderOf(storage: Storage, { thread }: RunRecord): Promise<Standing | undefined> {
  const [place] = (thread?.isQueued && (await getThreadRecord(storage, thread.name))?.queue) || [];
  const first = place && (await getRunRecord(storage, place.runId));
  const standing = first?.status === "paused" ? await standingOf(storage, first) : undefined;
  return standing?.state === "working" ? undefined : standing;
}
