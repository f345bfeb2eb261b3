import type { RunPlatform } from "../../engine/run/kind.ts";
import { summaryOf } from "../../engine/run/summary.ts";
import { isJudgement } from "../../store/run-traits.ts";
import { getRunRecord, listRunRecords, type RunRecord } from "../../store/runs.ts";
import { judgeKey } from "../design/judge.ts";
import type { Plan } from "../plan.ts";
import { runIdOf } from "./job-list.ts";

/** What each of the plan's judges wrote about a run, by metric. `judged` holds its result's scores. */
export async function judgesReasons(
  platform: RunPlatform,
  { experiment }: Plan,
  run: RunRecord,
  judged: Record<string, number | null>,
): Promise<Record<string, string>> {
  const reasons = Object.entries(experiment.metrics).map(async ([metric, { judge }]): Promise<[string, string][]> => {
    const key = judge && judgeKey(judge);
    const judgement = key && Object.hasOwn(judged, key) ? await findJudgement(platform, run, key) : undefined;
    const reason = judgement && (await summaryOf(platform, judgement)).output;
    return reason ? [[metric, reason]] : [];
  });
  return Object.fromEntries((await Promise.all(reasons)).flat());
}

/**
 * The job that made the run usually judged it too, under an id that follows from the job's. That also finds the first
 * release's judges, which have no `judged` tag. A later sweep's judge is found by the tag.
 */
async function findJudgement(
  platform: RunPlatform,
  { id, sweep }: RunRecord,
  key: string,
): Promise<RunRecord | undefined> {
  const gaveScore = (run: RunRecord): boolean => isJudgement(run) && run.status === "completed" && !run.deleting;
  const own = sweep && (await getRunRecord(platform, runIdOf({ sweep, index: sweep.job }, key)));
  if (own && gaveScore(own)) return own;
  const tagged = { tags: [`judged:${id}`, `judge:${key}`], areTagsNew: true, pageSize: 5 };
  for await (const run of listRunRecords(platform, tagged)) if (gaveScore(run)) return run;
  return undefined;
}
