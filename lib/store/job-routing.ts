import type { JobRecord } from "./jobs.ts";
import type { RunnerRecord } from "./runners.ts";

/** The fields of a job that say which runners may take it. */
export type Routing = Pick<JobRecord, "pool" | "backlog" | "pinnedTo">;

export function serves(
  { name, backlogs, scripts }: Pick<RunnerRecord, "name" | "backlogs" | "scripts">,
  job: Routing,
): boolean {
  return (job.pinnedTo ?? name) === name && (job.backlog === undefined ? scripts : backlogs.includes(job.backlog));
}

/** Says, for a person, which runner a job is waiting for. */
export function missingRunner({ pool, backlog, pinnedTo }: Routing): string {
  if (pinnedTo) return `The runner ${pinnedTo} of the pool ${pool}, which has this story's worktree, is gone`;
  return `No runner of the pool ${pool} ${backlog === undefined ? "allows scripts" : `serves the backlog ${backlog}`}`;
}
