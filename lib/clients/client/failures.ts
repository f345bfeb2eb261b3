import type { components } from "./schema.ts";

// What a status or a diff alone would hide, in the words that the CLI and the console both put beside it.

type Schemas = components["schemas"];
type Run = Schemas["Run"];
type StoryOutcome = Schemas["StoryOutcome"];

function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString("en-US")} ${amount === 1 ? noun : plural}`;
}

/** Leaves out an escalated story while a resumed run is active, since the run may have taken it up again. */
export function endedStories({ stories = [], status, resumedBy }: Run): StoryOutcome[] {
  const isResuming = resumedBy !== undefined && (status === "pending" || status === "running");
  return stories.filter(({ outcome }) => outcome !== "escalated" || !isResuming);
}

export function storiesSetAside(run: Run): StoryOutcome[] {
  return endedStories(run).filter(({ outcome }) => outcome === "deferred" || outcome === "escalated");
}

/** A bundle's key says nothing about it, and only the triage that made it has its title. */
export function bundleTitle(run: Run | undefined, key: string): string | undefined {
  return run?.bundles?.find((bundle) => bundle.key === key)?.title.replace(/\s+/g, " ");
}

function nodeFailures(failedNodes: string[] = []): string[] {
  return failedNodes.length > 0 ? [`${count(failedNodes.length, "node")} failed`] : [];
}

export function itemFailures(failed = 0): string[] {
  return failed > 0 ? [`${count(failed, "item")} failed`] : [];
}

/** A map that went on without some of its items counts by those, and not as a node. */
export function failuresWithin({ nodes, failedNodes = [] }: Run): string[] {
  const skippedItems = (id: string): number => (nodes[id]?.status === "failed" ? 0 : (nodes[id]?.items?.failed ?? 0));
  return [
    ...nodeFailures(failedNodes.filter((id) => skippedItems(id) === 0)),
    ...itemFailures(failedNodes.reduce((sum, id) => sum + skippedItems(id), 0)),
  ];
}

export function runFailures(run: Run): string[] {
  if (run.backlog === undefined) return run.status === "failed" ? [] : failuresWithin(run);
  const aside = storiesSetAside(run);
  return (["escalated", "deferred"] as const).flatMap((wanted) => {
    const { length } = aside.filter(({ outcome }) => outcome === wanted);
    const subject = run.action === "triage" ? count(length, "bundle") : count(length, "story", "stories");
    return length > 0 ? [`${subject} ${wanted}`] : [];
  });
}

/** A backlog's run that found no story or ledger entry to take. Its status says nothing about the backlog. */
export function hadNothingToDo({ backlog, status, nodes, stories = [] }: Run): boolean {
  return backlog !== undefined && status === "completed" && Object.keys(nodes).length + stories.length === 0;
}

export function resultFailures({ status, failedNodes, judged }: Schemas["Result"]): string[] {
  return status === "failed" ? [] : [...nodeFailures(failedNodes), ...(judged === false ? ["not scored"] : [])];
}

export function sweepFailures({ failed, withFailedNodes = 0, unfinished }: Schemas["Sweep"]): string[] {
  const counts = { failed, "with a failed node": withFailedNodes, "cut short": unfinished };
  return Object.entries(counts).flatMap(([what, runs]) => (runs > 0 ? `${runs.toLocaleString("en-US")} ${what}` : []));
}

/** Whether it ran to its end, and had runs to make, but none of them gave a result. */
export function gainedNothing({ status, total, finished, failed, stoppedEarly }: Schemas["Sweep"]): boolean {
  return status === "completed" && (stoppedEarly?.runs ?? total) > 0 && failed === finished;
}

/** What is still open in a backlog, whichever run left it. */
export function backlogWaiting({ openParks = 0, setAside = 0 }: Partial<Schemas["BacklogListing"]>): string[] {
  return [
    ...(openParks > 0 ? [count(openParks, "open park")] : []),
    ...(setAside > 0 ? [`${count(setAside, "story", "stories")} set aside`] : []),
  ];
}

/** What a commit's patch lacks. */
export function diffGaps({ patch, truncated, omitted, git }: Schemas["CommitWithDiff"]): string[] {
  const inGit = `In the runner's repository, see: git show ${git?.commit}`;
  if (patch === null) return [`Consort has no diff of this commit. ${inGit}`];
  if (truncated) return [`The diff is cut at 500 KB. ${inGit}`];
  return omitted.map(({ path, reason }) => `${path} is left out: ${reason}`);
}
