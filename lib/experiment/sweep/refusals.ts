import pMap from "p-map";
import type { Storage } from "../../platform/platform.ts";
import type { RunError } from "../../store/runs.ts";
import type { SweepRecord } from "../../store/sweeps.ts";
import { readJob, runsOfJob } from "./job-list.ts";

// If a provider refuses this many runs from the start, the setup is wrong and the sweep is measuring nothing.

const FIRST_RUNS = 10;
const CONCURRENT_READS = 8;

/** Drops words that contain a digit (ids, counts, model names), which vary between errors with the same cause. */
function causeOf({ message }: RunError): string {
  return message.replace(/\S+/g, (word) => (/\d/.test(word) ? "" : word));
}

/** The error to pause with, if `after` has just reached `FIRST_RUNS` and all were refused for the same cause. */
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
