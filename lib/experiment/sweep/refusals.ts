import pMap from "p-map";
import type { Storage } from "../../platform/platform.ts";
import type { RunError } from "../../store/runs.ts";
import type { SweepRecord } from "../../store/sweeps.ts";
import { readJob, runsOfJob } from "./job-list.ts";

// A provider that refuses every run is telling of a mistake in the setup, and not measuring the cells.

const FIRST_RUNS = 10;
const CONCURRENT_READS = 8;

/** Words that hold a digit are ids, counts and models' names, which differ between two refusals for one cause. */
function causeOf({ message }: RunError): string {
  return message.replace(/\S+/g, (word) => (/\d/.test(word) ? "" : word));
}

/** The reason to pause, if the step from `before` to `after` took the sweep past its first runs and all were refused alike. */
export async function commonRefusal(
  storage: Storage,
  before: SweepRecord,
  after: SweepRecord,
): Promise<RunError | undefined> {
  if (before.finished >= FIRST_RUNS || after.finished < FIRST_RUNS || after.failed < after.finished) return undefined;
  if (after.status !== "running") return undefined;
  const ended = Array.from({ length: after.next }, (_, index) => index).filter((job) => !after.inFlight.includes(job));
  const runs = await pMap(ended, async (index) => runsOfJob(storage, await readJob(storage, after, index)), {
    concurrency: CONCURRENT_READS,
  });
  const refusals = runs.flat().flatMap(({ error }) => (error?.code === "provider_refused" ? error : []));
  const [first] = refusals;
  if (!first || refusals.length < after.failed || new Set(refusals.map(causeOf)).size > 1) return undefined;
  return { ...first, message: `The first ${after.failed} runs were all refused alike. ${first.message}` };
}
