import { z } from "zod";
import { requireRun } from "../../engine/run/control.ts";
import type { RunPlatform } from "../../engine/run/kind.ts";
import { NEEDS_ANSWER } from "../../engine/run/stop.ts";
import { isActive } from "../../engine/turn/watch.ts";
import type { Storage } from "../../platform/platform.ts";
import { pollWhile } from "../../platform/polling.ts";
import { listRequestsOfRun, type RequestRecord } from "../../store/requests.ts";
import { getRunRecord, type RunRecord } from "../../store/runs.ts";
import { getThreadRecord } from "../../store/threads.ts";
import { followRun } from "../stream/follow.ts";
import type { RunEvent } from "../stream/schema.ts";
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

/** What a resume may tell the agent that was blocked. */
export const noteSchema = z.string().trim().min(1).max(4000).optional();

/** When to stop waiting for a run: at `until`, in epoch milliseconds, or once the client has left. */
export type Patience = { until: number; signal: AbortSignal };

export async function standingOf(storage: Storage, run: RunRecord): Promise<Standing> {
  if (isActive(run)) {
    const by = await holderOf(storage, run);
    return by ? { run, state: "held", by } : { run, state: "working" };
  }
  if (run.status !== "paused") return { run, state: "ended" };
  if (run.error?.code !== NEEDS_ANSWER) return { run, state: "paused" };
  const requests = (await listRequestsOfRun(storage, run.id)).filter((request) => stateOf(request) === "open");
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

/** The run's standing once `isPassing` is false of it, or when patience runs out. */
export function awaitStanding(
  platform: RunPlatform,
  id: string,
  { until, signal }: Patience,
  isPassing: (standing: Standing) => boolean = ({ state }) => state === "working",
): Promise<Standing> {
  const read = (): Promise<Standing> => readStanding(platform, id);
  return pollWhile(platform, { seconds: (until - Date.now()) / 1000, signal }, read, isPassing);
}

/** The run's events from its first, until it is no longer `working` or patience runs out. */
export async function* followWork(platform: RunPlatform, id: string, patience: Patience): AsyncGenerator<RunEvent> {
  const isIdle = ({ state, run }: Standing): boolean =>
    state === "working" && (!isActive(run) || run.thread?.isQueued === true);
  const timeout = new AbortController();
  const signal = AbortSignal.any([patience.signal, timeout.signal]);
  const cancel = platform.clock.after(Math.max(0, patience.until - Date.now()), () => timeout.abort());
  try {
    let after: string | undefined;
    do {
      const before = await awaitStanding(platform, id, patience, isIdle);
      if (before.state === "held" || isIdle(before)) return;
      for await (const event of followRun(platform, id, { after, signal })) {
        after = event.id;
        yield event;
      }
    } while (!signal.aborted && !platform.closing.aborted && (await readStanding(platform, id)).state === "working");
  } finally {
    cancel();
  }
}
