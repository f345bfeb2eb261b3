import pMap from "p-map";
import { publishEvents } from "../../engine/event/publish.ts";
import type { RunPlatform } from "../../engine/run/kind.ts";
import { summaryOf } from "../../engine/run/summary.ts";
import type { Platform, Storage } from "../../platform/platform.ts";
import { eventId } from "../../store/events.ts";
import { failedNodesOf } from "../../store/summaries.ts";
import { changeSweepRecord, getSweepRecord, type SweepRecord } from "../../store/sweeps.ts";
import { addDollars, addUsage, NO_USAGE, type Usage } from "../../store/usage.ts";
import { readPlan } from "../plan.ts";
import { allowedConcurrency, withCost } from "./concurrency.ts";
import { advanceJob } from "./job.ts";
import { readJob, runsOfJob } from "./job-list.ts";
import type { Progress } from "./job-run.ts";
import { jobsAllowed, takeLook } from "./look.ts";
import { enqueueSweepCheck, type SweepCheck } from "./message.ts";
import { commonRefusal } from "./refusals.ts";
import { claim } from "./start.ts";

/** `costUsd` is what the job's runs have cost in all, and `earlierUsd` the part of that which earlier sweeps paid. */
export type JobUpdate = Progress & {
  job: number;
  costUsd: number | null;
  earlierUsd?: number;
  scripted: boolean;
  hasFailedNode?: boolean;
  saved?: Usage;
};

const CONCURRENT_JOBS = 8;

/** Applies job updates and starts jobs up to the concurrency limit. Only jobs in flight count, so none counts twice. */
export function applyJobUpdates(sweep: SweepRecord, updates: JobUpdate[], resumes: number): SweepRecord {
  const next = { ...sweep, inFlight: [...sweep.inFlight] };
  for (const update of updates.filter(({ job, state }) => state !== "going" && sweep.inFlight.includes(job))) {
    if (update.state === "paused") {
      if (next.status === "running" && resumes === sweep.resumes)
        Object.assign(next, { status: "paused", error: update.error });
      continue;
    }
    next.inFlight = next.inFlight.filter((job) => job !== update.job);
    next.finished += update.state === "finished" || update.state === "failed" ? 1 : 0;
    next.failed += update.state === "failed" ? 1 : 0;
    if (update.state === "finished" && update.hasFailedNode) next.withFailedNodes = (next.withFailedNodes ?? 0) + 1;
    next.costUsd = addDollars(next.costUsd, update.costUsd && Math.max(0, update.costUsd - (update.earlierUsd ?? 0)));
    if (update.state === "finished" && sweep.capUsd !== undefined) next.sample = withCost(next.sample, update.costUsd);
    if (update.state === "lost") next.lost = update.error?.message;
    if (update.saved && (update.state === "finished" || update.state === "failed")) {
      const { calls = 0, costUsd = 0 } = next.saved ?? {};
      next.saved = { calls: calls + update.saved.modelCalls, costUsd: addDollars(costUsd, update.saved.costUsd) };
    }
    next.scripted ||= update.scripted;
    if (update.state === "capped") next.capped = update.error?.message ?? "";
  }
  if (next.status !== "running") return next;

  const { capped, lost } = next;
  while (capped === undefined && next.inFlight.length < allowedConcurrency(next) && next.next < jobsAllowed(next))
    next.inFlight.push(next.next++);
  if (next.inFlight.length > 0 || (capped === undefined && next.next < next.total && !next.stoppedEarly)) return next;
  const stoppedAt = new Date().toISOString();
  if (capped !== undefined) {
    return { ...next, status: "limit_reached", error: { code: "cost_cap", message: capped, node: null }, stoppedAt };
  }
  const message = `Some runs failed through no fault of their team, and stay pending. The last: ${lost}`;
  const error = lost === undefined ? undefined : { code: "runs_lost", message, node: null };
  return { ...next, status: "completed", error, stoppedAt };
}

async function checkJob(platform: RunPlatform, sweep: SweepRecord, index: number): Promise<JobUpdate> {
  const job = await readJob(platform, sweep, index);
  const progress = await advanceJob(platform, job);
  const runs = progress.state === "going" || progress.state === "paused" ? [] : await runsOfJob(platform, job);
  const summaries = await Promise.all(runs.map((run) => summaryOf(platform, run)));
  const { costUsd } = summaries.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
  // The run to continue may have been deleted and recreated, in which case this sweep paid for all of it.
  const isContinued = runs.some(({ id, createdAt }) => id === job.continues?.runId && createdAt < sweep.createdAt);
  const earlierUsd = isContinued ? (job.continues?.costUsd ?? 0) : 0;
  const saved = summaries.find(({ reused }) => reused)?.reused?.usage;
  const scripted = summaries.some((summary) => summary.scripted);
  return {
    ...progress,
    job: index,
    costUsd,
    earlierUsd,
    scripted,
    hasFailedNode: summaries.some(failedNodesOf),
    saved,
  };
}

/** Advances the job that a message names, or else all jobs in flight, and starts new ones as others end. */
export async function advanceSweep(platform: RunPlatform, { sweepId, job }: SweepCheck): Promise<void> {
  const stored = await getSweepRecord(platform, sweepId);
  const before = stored?.status === "pending" ? await claim(platform, stored) : stored;
  if (!before) return;
  const checkJobs = (sweep: SweepRecord, jobs: number[]): Promise<JobUpdate[]> =>
    pMap(jobs, (each) => checkJob(platform, sweep, each), { concurrency: CONCURRENT_JOBS });

  const updates = await checkJobs(before, await jobsToCheck(platform, before, job));
  const after = await changeSweepRecord(platform, sweepId, async (current) => {
    const next = applyJobUpdates(current, updates, before.resumes);
    const error = await commonRefusal(platform, current, next);
    if (error) return { ...next, status: "paused", error };
    return JSON.stringify(next) === JSON.stringify(current) ? undefined : next;
  });
  if (!after) return;
  if (after.status !== before.status) platform.log.info("A sweep changed status", { sweepId, status: after.status });

  if (after.owesEvent) await announceEnd(platform, after);

  // A job that is already done has no run whose end would trigger a check, so one is queued here.
  const started = await checkJobs(
    after,
    after.inFlight.filter((each) => each >= before.next),
  );
  for (const update of started) if (update.state !== "going") await enqueueSweepCheck(platform, sweepId, update.job);
  if (await takeLook(platform, after)) await enqueueSweepCheck(platform, sweepId);
}

/** The named job, and any that has waited to reuse its run. */
async function jobsToCheck(storage: Storage, sweep: SweepRecord, named: number | undefined): Promise<number[]> {
  if (named === undefined) return sweep.inFlight;
  const jobs = await Promise.all(sweep.inFlight.map((index) => readJob(storage, sweep, index)));
  return jobs.filter(({ index, source }) => index === named || source === named).map(({ index }) => index);
}

async function announceEnd(platform: Platform, sweep: SweepRecord): Promise<void> {
  const { id, experiment, status, error, createdAt, stoppedAt = createdAt } = sweep;
  const data = {
    sweepId: id,
    experiment,
    protocol: (await readPlan(platform, sweep.plan)).experiment.protocol,
    status,
    code: error?.code,
  };
  await publishEvents(platform, [{ id: eventId(id, createdAt), type: "sweep.finished", timestamp: stoppedAt, data }]);
  await changeSweepRecord(platform, id, (current) => ({ ...current, owesEvent: undefined }));
}
