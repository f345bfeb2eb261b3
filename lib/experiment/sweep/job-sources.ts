import { groupBy } from "../../base/groups.ts";
import { pace } from "../../base/pace.ts";
import { isActive } from "../../engine/turn/watch.ts";
import type { Storage } from "../../platform/platform.ts";
import { getRunRecord, type Reuse } from "../../store/runs.ts";
import type { ReplicateIndex } from "../design/order.ts";
import { sourceFinder } from "../design/shared-turns.ts";
import { type ListedJob, readJob, runIdOf, type SweepJob, TEAM } from "./job-list.ts";

// Under `share`, a job's run reuses that of another cell, for the same case and replicate.

export type StoredRun = { index: ReplicateIndex; runId: string };

/** `source` is another job, or the run of a result that is stored already. */
type Planned = { job: ListedJob; source?: Planned | string; depth: number };

/**
 * Gives each job its source, and moves it some way behind that so that it seldom waits for it. `parts` keep their
 * order and their jobs. `stored` are the runs of results that didn't fail.
 */
export async function withSources(
  parts: ListedJob[][],
  keys: string[][],
  stored: StoredRun[],
  concurrency: number,
): Promise<ListedJob[]> {
  const blockOf = ([, given, replicate]: ListedJob): string => `${given} ${replicate}`;
  const storedByBlock = groupBy(stored, ({ index }) => blockOf(index));
  const ordered: Planned[] = [];
  for (const part of parts) {
    const blocks = [...groupBy(part, blockOf)];
    for (let start = 0; start < blocks.length; start += concurrency) {
      await pace();
      const planned = blocks
        .slice(start, start + concurrency)
        .flatMap(([block, jobs]) => inBlock(jobs, keys, storedByBlock.get(block) ?? []));
      for (const each of planned.sort((a, b) => a.depth - b.depth)) ordered.push(each);
    }
  }
  const places = new Map(ordered.map((planned, place) => [planned, place]));
  return ordered.map(({ job, source }) =>
    source ? [job[0], job[1], job[2], job[3] ?? null, typeof source === "string" ? source : places.get(source)] : job,
  );
}

function inBlock(jobs: ListedJob[], keys: string[][], stored: StoredRun[]): Planned[] {
  const [runs, earlier] = [sourceFinder<string>(keys), sourceFinder<Planned>(keys)];
  for (const { index, runId } of stored) runs.add(index[0], runId);
  const onlyJudged = new Set(stored.map(({ index }) => index[0]));
  return jobs.map((job) => {
    if (onlyJudged.has(job[0])) return { job, depth: 0 };
    const [run, other] = [runs.find(job[0]), earlier.find(job[0])];
    // On a tie the job wins, since a stored result's run may have been deleted.
    const follows = other && other.shared >= (run?.shared ?? 0) ? other.holder : undefined;
    const own = { job, source: follows ?? run?.holder, depth: follows ? follows.depth + 1 : 0 };
    earlier.add(job[0], own);
    return own;
  });
}

/** What the job's run is to reuse, if anything. Until its source has stopped, the job waits. */
export async function reuseFor(storage: Storage, { sweep, source }: SweepJob): Promise<Reuse | "wait" | undefined> {
  if (source === undefined) return undefined;
  const id = typeof source === "string" ? source : runIdOf(await readJob(storage, sweep, source), TEAM);
  const run = await getRunRecord(storage, id);
  const isDue = typeof source === "number" && sweep.inFlight.includes(source);
  if (isDue && (run?.sweep?.id !== sweep.id || isActive(run) || run.status === "paused")) return "wait";
  return run && !run.deleting ? { run: id, createdAt: run.createdAt } : undefined;
}
