import { randomUUID } from "node:crypto";
import { clip } from "../base/phrases.ts";
import { invalid, Refusal } from "../base/refusal.ts";
import { jobId, offerJob, readReport } from "../engine/job/queue.ts";
import type { Platform, Storage } from "../platform/platform.ts";
import { getJobRecord } from "../store/jobs.ts";
import { type ConfirmationRequest, changeParkRecord, type ParkRecord } from "../store/parks.ts";
import type { CheckResult } from "../store/stories.ts";
import { readTree } from "../store/trees.ts";
import { readDefinition, requireBacklog } from "./record.ts";
import { checksOf } from "./schema.ts";
import { checkTree } from "./tree-checks.ts";

const FAILURE_LENGTH = 4000;

function failureOf(results: CheckResult[]): string | undefined {
  const failed = results.filter(({ passed }) => !passed).map(({ check, output }) => `Expected: ${check}. ${output}`);
  return failed.length > 0
    ? clip(`Nothing was confirmed, as a check failed. ${failed.join(" ")}`, FAILURE_LENGTH)
    : undefined;
}

/**
 * Runs a parked story's current checks on the backlog's current files, and refuses if one fails. If a runner must
 * run them, it returns the park, which keeps the confirmation pending until the runner reports.
 */
export async function reverify(
  platform: Platform,
  park: ParkRecord,
  request: ConfirmationRequest,
): Promise<ParkRecord | undefined> {
  const { backlog: name, story: key } = park;
  if (name === undefined || key === undefined) {
    throw invalid([{ path: "reverify", message: "is only for a story's park; this one has no checks" }]);
  }
  const record = await requireBacklog(platform, name);
  const backlog = await readDefinition(platform, record.definition);
  const checks = checksOf(backlog, backlog.stories.find((story) => story.key === key) ?? { verify: [] });
  if (!backlog.runner || checks.length === 0) {
    const failure = failureOf(await checkTree(platform, name, await readTree(platform, record.tree), checks));
    if (failure) throw new Refusal("conflict", failure);
    return undefined;
  }

  // The job's id is stored on the park first, or a runner could lease the job and find nothing waiting for it.
  const { pool, branch } = backlog.runner;
  const id = jobId(park.id, randomUUID());
  const waiting = await changeParkRecord(platform, park.id, (current) =>
    current.state === "open" ? { ...current, reverification: { jobId: id, ...request } } : undefined,
  );
  const order = { type: "verify", backlog: name, branch, checks } as const;
  await offerJob(
    platform,
    { id, pool, type: "verify", backlog: name, node: key, order: () => order },
    { parkId: park.id },
  );
  return waiting;
}

/** The runner's result for the checks; undefined until it has reported. */
export async function readReverification(storage: Storage, id: string): Promise<{ failure?: string } | undefined> {
  const job = await getJobRecord(storage, id);
  const report = job && (await readReport(storage, job));
  if (report?.type === "unable") return { failure: clip(`Nothing was confirmed. ${report.message}`, FAILURE_LENGTH) };
  return report?.type === "checks" ? { failure: failureOf(report.checks) } : undefined;
}
