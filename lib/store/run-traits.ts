import type { RunRecord } from "./runs.ts";

// What the engine needs to know of a run's `sweep` and `backlog` fields.

/**
 * Whether an experiment scores the run. If so, an outage must not count against its team, its team gets no second try,
 * and it sends no events of its own.
 */
export function isMeasured(run: RunRecord): boolean {
  return run.sweep !== undefined;
}

/** Whether a measured run's result will be read again if the run is continued after an outage. */
export function isContinuable(run: RunRecord): boolean {
  return run.sweep?.isContinuable === true;
}

/** What it is a run of, as events name that. */
export function subjectOf(run: RunRecord): { backlog: string } | { protocol: string } {
  return run.backlog ? { backlog: run.backlog.name } : { protocol: run.protocol };
}

/** Whether it is a judge's run. Anyone can give a run the tag, but only a sweep makes such a run. */
export function isJudgement(run: RunRecord): boolean {
  return isMeasured(run) && run.tags.some(([name]) => name === "judge");
}
