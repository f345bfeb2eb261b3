import { Refusal } from "../../base/refusal.ts";
import type { Platform } from "../../platform/platform.ts";
import { readBody } from "../../store/body.ts";
import { changeSweepRecord, type SweepRecord } from "../../store/sweeps.ts";
import { compareScores, sampledDesign } from "../comparison.ts";
import { factorsOf } from "../design/cells.ts";
import { metricInfo, primaryMetric } from "../design/metrics.ts";
import { blockFinder } from "../looks.ts";
import { type Plan, readPlan } from "../plan.ts";
import { analysisRowOf, awaitsValue, NotReadyError, readScores, type Score } from "../scores.ts";
import { type Baseline, baselineSchema, type ComparisonRequest } from "../stats/baseline.ts";
import { areEffectsKnown, type Look } from "../stats/looks.ts";
import { AnalysisError } from "../stats/request.ts";

/** Jobs from this one on wait for the next look, so that no run is in flight while it is taken. */
export function jobsAllowed({ stop, stoppedEarly, next, total }: SweepRecord): number {
  return stoppedEarly ? next : Math.min(total, stop?.looks[stop.taken]?.jobs ?? total);
}

/** Takes the look that the sweep waits for, if it waits for one. True if the sweep must then be checked again. */
export async function takeLook(platform: Platform, sweep: SweepRecord): Promise<boolean> {
  const { id, status, stop, stoppedEarly, inFlight, next, total } = sweep;
  const look = stop?.looks[stop.taken];
  if (!look || status !== "running" || stoppedEarly || inFlight.length > 0 || next < look.jobs || next >= total)
    return false;
  const plan = await readPlan(platform, sweep.plan);
  const scores = await readScores(platform, sweep.experiment, plan).catch((error: unknown) => {
    if (!(error instanceof NotReadyError)) throw error;
  });
  // That call has waited some seconds, so checking again doesn't spin.
  if (!scores) return true;
  const baseline =
    stop.baseline === undefined ? undefined : await readBody(platform.blobs, stop.baseline, baselineSchema);
  const isPending = awaitsValue(plan, baseline?.metric ?? primaryMetric(plan.experiment));
  const blocks = completeBlocks(
    plan,
    sweep,
    look,
    scores.filter((score) => !isPending(score)),
  );
  const question = { ...look, margin: stop.margin, baseline, design: sampledDesign(plan, sweep.replicates) };
  // If the next look needs no run either, it sees more for nothing.
  const isLastFree = (stop.looks[stop.taken + 1]?.jobs ?? total) > next;
  const isKnown = isLastFree && blocks.length > 1 && isAnswerKnown(plan, blocks, question);
  await changeSweepRecord(platform, id, (now) =>
    now.status === "running" && now.stop?.taken === stop.taken
      ? { ...now, stop: { ...stop, taken: stop.taken + 1 }, stoppedEarly: isKnown || undefined }
      : undefined,
  );
  return true;
}

/** Of the blocks that the look sees, those that lack no result: the runs that were lost may be the slow ones. */
function completeBlocks(plan: Plan, { replicates }: SweepRecord, look: Look, scores: Score[]): Score[][] {
  const blockOf = blockFinder(plan);
  const caseIndexes = new Map(plan.cases.map(({ hash }, index) => [hash, index]));
  const blocks = Array.from({ length: look.blocks }, (): Score[] => []);
  for (const score of scores) {
    if (score.stale || score.metRemovedEdge || score.replicate > replicates) continue;
    blocks[blockOf(caseIndexes.get(score.caseHash) ?? 0, score.replicate)]?.push(score);
  }
  const size = plan.cells.length * (plan.experiment.cases ? replicates : 1);
  return blocks.filter((block) => block.length === size);
}

type Question = Pick<ComparisonRequest, "margin" | "design"> & Look & { baseline: Baseline | undefined };

function isAnswerKnown(plan: Plan, blocks: Score[][], { baseline, ...question }: Question): boolean {
  const { experiment } = plan;
  const { alpha, margin } = question;
  const metric = primaryMetric(experiment);
  const info = metricInfo(experiment, metric);
  const rows = blocks.flat().map((score) => analysisRowOf(score, metric));
  try {
    if (baseline) {
      const { verdict } = compareScores(plan, blocks.flat(), { baseline, ...question });
      // A gate never passes on what an outage left of the look's blocks.
      return verdict === "worse" || (verdict === "no_worse" && blocks.length === question.blocks);
    }
    return (
      info !== undefined &&
      areEffectsKnown({ metric, ...info, factors: factorsOf(experiment), rows, alpha }, blocks.length, margin)
    );
  } catch (error) {
    // The analysis will say what is wrong with the values. Until then the sweep goes on.
    if (error instanceof AnalysisError || error instanceof Refusal) return false;
    throw error;
  }
}
