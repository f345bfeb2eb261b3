import pMap from "p-map";
import { publishEvents } from "../../engine/event/publish.ts";
import type { RunPlatform } from "../../engine/run/kind.ts";
import { summaryOf } from "../../engine/run/summary.ts";
import type { Platform } from "../../platform/platform.ts";
import { eventId } from "../../store/events.ts";
import { changeSweepRecord, getSweepRecord, type SweepRecord } from "../../store/sweeps.ts";
import { addDollars, addUsage, NO_USAGE } from "../../store/usage.ts";
import { readPlan } from "../plan.ts";
import { allowedConcurrency, withCost } from "./concurrency.ts";
import { advanceJob } from "./job.ts";
import { readJob, runsOfJob } from "./job-list.ts";
import type { Progress } from "./job-run.ts";
import { enqueueSweepCheck, type SweepCheck } from "./message.ts";
import { commonRefusal } from "./refusals.ts";
import { claim } from "./start.ts";

/** `costUsd` is what the job's runs have cost in all, and `earlierUsd` the part of that which earlier sweeps paid. */
export type JobUpdate = Progress & { job: number; costUsd: number | null; earlierUsd?: number; scripted: boolean };

const CONCURRENT_JOBS = 8;

/** The sweep once these reports are in and the free places are filled. Jobs in flight are a set, so none counts twice. */
export function applyJobUpdates(sweep: SweepRecord, reports: JobUpdate[], resumes: number): SweepRecord {
  const next = { ...sweep, inFlight: [...sweep.inFlight] };
  for (const report of reports.filter(({ job, state }) => state !== "going" && sweep.inFlight.includes(job))) {
    if (report.state === "paused") {
      if (next.status === "running" && resumes === sweep.resumes)
        Object.assign(next, { status: "paused", error: report.error });
      continue;
    }
    next.inFlight = next.inFlight.filter((job) => job !== report.job);
    next.finished += report.state === "finished" || report.state === "failed" ? 1 : 0;
    next.failed += report.state === "failed" ? 1 : 0;
    next.costUsd = addDollars(next.costUsd, report.costUsd && Math.max(0, report.costUsd - (report.earlierUsd ?? 0)));
    if (report.state === "finished" && sweep.capUsd !== undefined) next.sample = withCost(next.sample, report.costUsd);
    if (report.state === "lost") next.lost = report.error?.message;
    next.scripted ||= report.scripted;
    if (report.state === "capped") next.capped = report.error?.message ?? "";
  }
  if (next.status !== "running") return next;

  const { capped, lost } = next;
  while (capped === undefined && next.inFlight.length < allowedConcurrency(next) && next.next < next.total)
    next.inFlight.push(next.next++);
  if (next.inFlight.length > 0) return next;
  const stoppedAt = new Date().toISOString();
  if (capped !== undefined) {
    return { ...next, status: "limit_reached", error: { code: "cost_cap", message: capped, node: null }, stoppedAt };
  }
  const message = `Some runs failed through no fault of their team, and stay pending. The last: ${lost}`;
  const error = lost === undefined ? undefined : { code: "runs_lost", message, node: null };
  return { ...next, status: "completed", error, stoppedAt };
}

async function reportOn(platform: RunPlatform, sweep: SweepRecord, index: number): Promise<JobUpdate> {
  const job = await readJob(platform, sweep, index);
  const progress = await advanceJob(platform, job);
  const runs = progress.state === "going" || progress.state === "paused" ? [] : await runsOfJob(platform, job);
  const summaries = await Promise.all(runs.map((run) => summaryOf(platform, run)));
  const { costUsd } = summaries.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
  // The run to continue may have been deleted since, and made afresh.
  const isContinued = runs.some(({ id, createdAt }) => id === job.continues?.runId && createdAt < sweep.createdAt);
  const earlierUsd = isContinued ? (job.continues?.costUsd ?? 0) : 0;
  return { ...progress, job: index, costUsd, earlierUsd, scripted: summaries.some(({ scripted }) => scripted) };
}

/** Looks at the job that a message names, or else at all in flight, and starts others in the place of those that ended. */
export async function advanceSweep(platform: RunPlatform, { sweepId, job }: SweepCheck): Promise<void> {
  const stored = await getSweepRecord(platform, sweepId);
  const before = stored?.status === "pending" ? await claim(platform, stored) : stored;
  if (!before) return;
  const look = (sweep: SweepRecord, jobs: number[]): Promise<JobUpdate[]> =>
    pMap(jobs, (each) => reportOn(platform, sweep, each), { concurrency: CONCURRENT_JOBS });

  const reports = await look(
    before,
    before.inFlight.filter((each) => (job ?? each) === each),
  );
  const after = await changeSweepRecord(platform, sweepId, async (now) => {
    const next = applyJobUpdates(now, reports, before.resumes);
    const error = await commonRefusal(platform, now, next);
    if (error) return { ...next, status: "paused", error };
    return JSON.stringify(next) === JSON.stringify(now) ? undefined : next;
  });
  if (!after) return;
  if (after.status !== before.status) platform.log.info("A sweep changed status", { sweepId, status: after.status });

  if (after.owesEvent) await announceEnd(platform, after);

  // A job that needs no run of its own will hear from none, so it is nudged here.
  const started = await look(
    after,
    after.inFlight.filter((each) => each >= before.next),
  );
  for (const report of started) if (report.state !== "going") await enqueueSweepCheck(platform, sweepId, report.job);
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
  await changeSweepRecord(platform, id, (now) => ({ ...now, owesEvent: undefined }));
}
