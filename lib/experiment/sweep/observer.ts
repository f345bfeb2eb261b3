import type { RunObserver } from "../../engine/run/kind.ts";
import { eraseFromExperiment } from "./erasure.ts";
import { enqueueSweepCheck } from "./message.ts";

export const sweepObserver: RunObserver = {
  async onExecutionEnd(platform, { sweep }) {
    if (sweep) await enqueueSweepCheck(platform, sweep.id, sweep.job);
  },
  async onDelete(platform, run) {
    const { isInUse, judgeRuns } = await eraseFromExperiment(platform, run);
    return { isInUse, dependents: judgeRuns };
  },
  whyNotResumable: "is a replicate whose failure is on record; sweep its experiment again to retry it",
};
