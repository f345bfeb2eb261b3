import type { Run, Schemas } from "../../client/index.ts";
import { count, usageCells, usageSummary } from "./quantities.ts";

/** A run, a node, or one of its turns. */
type Work = Pick<Run["nodes"][string], "usage" | "reused" | "reusedFrom">;

/** What it spent, and then whether any of it was reused. */
export function spendingCells({ usage, reused, reusedFrom }: Work): string[] {
  if (reusedFrom !== undefined) return ["reused"];
  return [...usageCells(usage), ...(reused?.turns ? [`${count(reused.turns, "turn")} reused`] : [])];
}

export function spendingSummary({ usage, reused }: Work): string {
  return reused?.turns && usage.modelCalls === 0 ? "no new model replies" : usageSummary(usage);
}

function savingOf({ turns, usage }: { turns: number; usage: Schemas["Usage"] }, source = ""): string {
  return `${count(turns, "turn")}${source}${usage.modelCalls > 0 ? `, saving ${usageSummary(usage)}` : ""}`;
}

export function nodeReuse({ reused, reusedFrom }: Work): string | undefined {
  return reused?.turns ? savingOf(reused, reusedFrom && ` of ${reusedFrom}`) : undefined;
}

/** Such as `4 turns of run_1, saving 4 calls, 60 tokens, $0.02`. */
export function runReuse({ reuse, reused }: Run): string | undefined {
  if (!reuse) return undefined;
  const source = ` of ${reuse.exported ? "the export of " : ""}${reuse.run}`;
  return reused?.turns ? savingOf(reused, source) : `no turn${source}`;
}
