import { invalid } from "../../base/refusal.ts";
import { storableNumber } from "../../store/number.ts";
import type { SweepRecord } from "../../store/sweeps.ts";
import type { UnfinishedRun } from "../../store/unfinished.ts";
import { compareScores, sampledDesign } from "../comparison.ts";
import { factorsOf } from "../design/cells.ts";
import { balancedOrder, type ReplicateIndex } from "../design/order.ts";
import { blockFinder } from "../looks.ts";
import type { Plan } from "../plan.ts";
import type { Score } from "../scores.ts";
import { turnKeysOf } from "../sharing.ts";
import { planLooks } from "../stats/looks.ts";
import { type ListedJob, withUnfinished } from "./job-list.ts";
import { type StoredRun, withSources } from "./job-sources.ts";
import { chosenIn, type SweepOptions } from "./options.ts";

export type Outstanding = {
  pending: ReplicateIndex[];
  unfinished: Map<string, UnfinishedRun>;
  /** Each cell's results. */
  current: Measured[][];
  replicates: number;
};

type Measured = Pick<Score, "caseHash" | "replicate" | "status" | "runId">;

type Stop = Omit<NonNullable<SweepRecord["stop"]>, "baseline">;

/** A sweep's jobs in order and, if it may stop early, the points at which it looks. */
export async function planJobs(
  plan: Plan,
  options: SweepOptions,
  { pending, unfinished, current, replicates }: Outstanding,
  seed: string,
): Promise<{ jobs: ListedJob[]; stop?: Stop }> {
  const ordered = withUnfinished(plan, balancedOrder(pending.filter(chosenIn(plan, options)), seed), unfinished);
  const margin = marginOf(plan, options);
  const looking = margin === undefined ? undefined : inLooks(plan, testsOf(plan, options), ordered, replicates);
  const { baseline } = options;
  if (baseline && margin === undefined)
    throw invalid([{ path: "baseline", message: "is only for stop; compare with it after the sweep" }]);
  // Refuses a baseline that shares nothing with the design.
  if (baseline) compareScores(plan, [], { baseline, margin: 0, design: sampledDesign(plan, replicates) });
  // Runs that are partly paid for go first, unless looks need their blocks in order.
  const parts = looking?.parts ?? [[...ordered.filter((job) => job[3]), ...ordered.filter((job) => !job[3])]];
  const kept = firstOf(parts, options.maxRuns);
  const isShared = options.share ?? plan.experiment.share;
  return {
    jobs: isShared
      ? await withSources(kept, await turnKeysOf(plan), storedRuns(plan, current), options.concurrency)
      : kept.flat(),
    stop:
      looking && margin !== undefined ? { margin: storableNumber(margin), looks: looking.looks, taken: 0 } : undefined,
  };
}

/** Cut before sharing reorders them, so that a pilot still runs whole blocks. */
function firstOf(parts: ListedJob[][], most = Infinity): ListedJob[][] {
  let left = most;
  return parts.map((part) => {
    const kept = part.slice(0, left);
    left -= kept.length;
    return kept;
  });
}

function storedRuns({ cases }: Plan, current: Measured[][]): StoredRun[] {
  const caseIndexes = new Map(cases.map(({ hash }, index) => [hash, index]));
  return current.flatMap((results, cell) =>
    results
      .filter(({ status, runId }) => status !== "failed" && runId !== "")
      .map(
        ({ caseHash, replicate, runId }): StoredRun => ({
          index: [cell, caseIndexes.get(caseHash) ?? -1, replicate],
          runId,
        }),
      ),
  );
}

/** The experiment's own `stop` holds only where it can: with whole blocks, and something to compare. */
function marginOf({ experiment }: Plan, { stop, cells, cases, baseline }: SweepOptions): number | undefined {
  const isPartial = cells !== undefined || cases !== undefined;
  if (stop && isPartial)
    throw invalid([{ path: "stop", message: "needs every cell and case; leave out cells and cases" }]);
  const canCompare = baseline !== undefined || factorsOf(experiment).some(({ levels }) => levels.length > 1);
  if (stop && !canCompare)
    throw invalid([{ path: "stop", message: "needs a factor with two or more levels, or a baseline" }]);
  return stop === false || isPartial || !canCompare ? undefined : (stop ?? experiment.stop)?.margin;
}

/** A gate passes only if every cell does, so it counts as one test. */
function testsOf({ experiment }: Plan, { baseline }: SweepOptions): number {
  return baseline ? 1 : factorsOf(experiment).reduce((sum, { levels }) => sum + levels.length - 1, 0);
}

/** Sorts the jobs by block, in one part for each look. */
function inLooks(
  plan: Plan,
  tests: number,
  jobs: ListedJob[],
  replicates: number,
): { parts: ListedJob[][]; looks: Stop["looks"] } {
  const blockOf = blockFinder(plan);
  const planned = planLooks(plan.experiment.cases ? plan.cases.length : replicates, tests);
  const sorted = jobs.toSorted((a, b) => blockOf(a[1], a[2]) - blockOf(b[1], b[2]));
  const looks = planned.map((look) => ({
    ...look,
    jobs: sorted.findLastIndex(([, given, replicate]) => blockOf(given, replicate) < look.blocks) + 1,
  }));
  return { looks, parts: looks.map((look, at) => sorted.slice(looks[at - 1]?.jobs ?? 0, look.jobs)) };
}
