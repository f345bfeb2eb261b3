import { readBody } from "../../store/body.ts";
import type { RunRecord } from "../../store/runs.ts";
import { type Summary, summarySchema } from "../../store/summaries.ts";
import type { RunPlatform } from "./kind.ts";

/** A stopped run's stored summary, or else what its journals add up to now. */
export async function summaryOf(platform: RunPlatform, run: RunRecord): Promise<Summary> {
  if (run.summary) return readBody(platform.blobs, run.summary, summarySchema);
  return (await platform.kindOf(run)).summarize(platform, run);
}
