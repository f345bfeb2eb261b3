import { Refusal } from "../../base/refusal.ts";
import { resumeRun } from "../../engine/run/control.ts";
import type { RunPlatform } from "../../engine/run/kind.ts";
import { isActive } from "../../engine/turn/watch.ts";
import type { Platform, Storage } from "../../platform/platform.ts";
import { awaitStop } from "../../platform/polling.ts";
import type { Actor } from "../../store/record.ts";
import type { RunRecord } from "../../store/runs.ts";
import {
  changeSweepRecord,
  getSweepRecord,
  isSweepActive,
  listUnsettledSweepIds,
  type SweepRecord,
} from "../../store/sweeps.ts";
import { advanceSweep } from "./advance.ts";
import { readJob, runsOfJob } from "./job-list.ts";
import { cancelOwnRun } from "./job-run.ts";
import { enqueueSweepCheck } from "./message.ts";

function found(id: string, sweep: SweepRecord | undefined): SweepRecord {
  if (!sweep) throw new Refusal("not_found", `There is no sweep with the id "${id}"`);
  return sweep;
}

async function requireSweep(storage: Storage, id: string): Promise<SweepRecord> {
  return found(id, await getSweepRecord(storage, id));
}

export function awaitSweep(platform: Platform, id: string, seconds: number): Promise<SweepRecord> {
  return awaitStop(platform, seconds, () => requireSweep(platform, id), isSweepActive);
}

async function runsInFlight(platform: Platform, sweep: SweepRecord): Promise<RunRecord[]> {
  const jobs = await Promise.all(sweep.inFlight.map((index) => readJob(platform, sweep, index)));
  return (await Promise.all(jobs.map((job) => runsOfJob(platform, job)))).flat();
}

/** Results so far are kept, and the other replicates stay pending. */
export async function cancelSweep(platform: RunPlatform, id: string, actor: Actor): Promise<SweepRecord> {
  const cancel = (current: SweepRecord): SweepRecord | undefined =>
    isSweepActive(current) || current.status === "paused"
      ? { ...current, status: "cancelled", error: undefined, stoppedAt: new Date().toISOString() }
      : undefined;
  const sweep = found(id, await changeSweepRecord(platform, id, cancel));
  await Promise.all((await runsInFlight(platform, sweep)).map((run) => cancelOwnRun(platform, id, run.id, actor)));
  // Not queued, so that a sweep started right after this already finds the runs to continue.
  await advanceSweep(platform, { version: 1, sweepId: id });
  return requireSweep(platform, id);
}

/** Resumes a paused sweep. For a running one, only ensures that its runs are executing. */
export async function resumeSweep(platform: RunPlatform, id: string, actor: Actor): Promise<SweepRecord> {
  const before = await requireSweep(platform, id);
  if (!isSweepActive(before) && before.status !== "paused") {
    throw new Refusal("conflict", `${id} is ${before.status}; start another sweep to run what is still pending`);
  }
  // Resume the runs first, or the sweep would find them paused and pause again.
  const waiting = (await runsInFlight(platform, before)).filter((run) => isActive(run) || run.status === "paused");
  await Promise.all(waiting.map((run) => resumeRun(platform, run.id, actor)));
  const resume = (current: SweepRecord): SweepRecord | undefined =>
    current.status === "paused"
      ? { ...current, status: "running", error: undefined, resumes: current.resumes + 1 }
      : undefined;
  const sweep = found(id, await changeSweepRecord(platform, id, resume));
  await enqueueSweepCheck(platform, id);
  return sweep;
}

/** Queues a check of every unsettled sweep, in case a message was lost or never sent. */
export async function reconcileSweeps(platform: Platform): Promise<void> {
  for await (const id of listUnsettledSweepIds(platform)) await enqueueSweepCheck(platform, id);
}
