import { z } from "zod";
import type { Storage } from "../../platform/platform.ts";
import { cachedReader } from "../../store/body.ts";
import { sha256 } from "../../store/hash.ts";
import { type Replicate, replicatePosition } from "../../store/results.ts";
import { getRunRecord, type RunRecord } from "../../store/runs.ts";
import type { SweepRecord } from "../../store/sweeps.ts";
import { type UnfinishedRun, unfinishedRunSchema } from "../../store/unfinished.ts";
import { replicateOf } from "../coverage.ts";
import { judgesOf } from "../design/judge.ts";
import type { ReplicateIndex } from "../design/order.ts";
import { type Case, type Plan, readPlan } from "../plan.ts";

// A job is one replicate: a run of the cell's protocol (the `TEAM` part), then a run for each judge.

export const TEAM = "team";

/** A cell, a case and a replicate. In format 2, the run that the job continues, and the job or run that it reuses. */
const listedSchema = z.tuple([
  z.number(),
  z.number(),
  z.number(),
  unfinishedRunSchema.nullish(),
  z.union([z.number(), z.string()]).optional(),
]);

export type ListedJob = z.infer<typeof listedSchema>;

const readList = cachedReader(z.array(listedSchema));

export type SweepJob = {
  sweep: SweepRecord;
  index: number;
  plan: Plan;
  cell: Plan["cells"][number];
  given: Case;
  replicate: Replicate;
  continues?: UnfinishedRun | null;
  source?: number | string;
};

export function withUnfinished(
  plan: Plan,
  jobs: ReplicateIndex[],
  unfinished: Map<string, UnfinishedRun>,
): ListedJob[] {
  return jobs.map((job) => {
    const run = unfinished.get(replicatePosition(replicateOf(plan, job)));
    return run ? [...job, run] : job;
  });
}

export async function readJob(storage: Storage, sweep: SweepRecord, index: number): Promise<SweepJob> {
  const [plan, list] = await Promise.all([readPlan(storage, sweep.plan), readList(storage, sweep.jobs)]);
  const [cellIndex = -1, caseIndex = -1, number = 0, continues, source] = list[index] ?? [];
  const [cell, given] = [plan.cells[cellIndex], plan.cases[caseIndex]];
  if (!cell || !given) throw new Error(`${sweep.id} has no job ${index}`);
  return {
    sweep,
    index,
    plan,
    cell,
    given,
    replicate: replicateOf(plan, [cellIndex, caseIndex, number]),
    continues,
    source,
  };
}

export async function replicatesOfJobs(storage: Storage, sweep: SweepRecord, indexes: number[]): Promise<Replicate[]> {
  const [plan, list] = await Promise.all([readPlan(storage, sweep.plan), readList(storage, sweep.jobs)]);
  return indexes.map((index) => {
    const [cell = -1, given = -1, number = 0] = list[index] ?? [];
    return replicateOf(plan, [cell, given, number]);
  });
}

/** The sweep's job for this replicate, if it has begun one. */
export async function findJob(storage: Storage, sweep: SweepRecord, wanted: Replicate): Promise<SweepJob | undefined> {
  const [{ cells, cases }, list] = await Promise.all([readPlan(storage, sweep.plan), readList(storage, sweep.jobs)]);
  const index = list.findIndex(
    ([cell, given, number]) =>
      number === wanted.replicate &&
      cells[cell]?.fingerprint === wanted.fingerprint &&
      cases[given]?.hash === wanted.caseHash,
  );
  return index >= 0 && index < sweep.next ? readJob(storage, sweep, index) : undefined;
}

/** Deterministic, so that duplicate messages that start a job all name the same run. */
export function runIdOf(
  { sweep, index, continues }: Pick<SweepJob, "index" | "continues"> & { sweep: { id: string } },
  part: string,
): string {
  return continues?.part === part ? continues.runId : `run_${sha256(`${sweep.id} ${index} ${part}`).slice(0, 24)}`;
}

/** The job's runs so far, except any that currently belongs to another sweep. */
export async function runsOfJob(storage: Storage, job: SweepJob): Promise<RunRecord[]> {
  const [team, judges] = await Promise.all([getRunRecord(storage, runIdOf(job, TEAM)), judgeRunsOfJob(storage, job)]);
  return [team, ...judges].filter((run): run is RunRecord => run?.sweep?.id === job.sweep.id);
}

export async function judgeRunsOfJob(storage: Storage, job: SweepJob): Promise<RunRecord[]> {
  const ids = judgesOf(job.plan.experiment).map(({ key }) => runIdOf(job, key));
  return (await Promise.all(ids.map((id) => getRunRecord(storage, id)))).filter((run) => run !== undefined);
}
