import { expect, test } from "vitest";
import { applyJobUpdates } from "../../../lib/experiment/sweep/advance.ts";

const SWEEP = {
  status: "running",
  inFlight: [0, 1],
  next: 2,
  total: 2,
  concurrency: 2,
  finished: 0,
  failed: 0,
  costUsd: 0,
  resumes: 0,
};
const report = (job: number, state: string) => ({ job, state, costUsd: 1, scripted: false });

test("a cap that is met while the sweep is paused still ends it limit_reached", () => {
  const paused = applyJobUpdates(SWEEP, [report(0, "paused"), report(1, "capped")], 0);
  const resumed = { ...paused, status: "running", error: undefined, resumes: 1 };
  expect(applyJobUpdates(resumed, [report(0, "finished")], 1)).toMatchObject({ status: "limit_reached", finished: 1 });
});

test("news of a pause from before a resume, or of a job that has already ended, changes nothing", () => {
  const sweep = { ...SWEEP, inFlight: [0], resumes: 1 };
  expect(applyJobUpdates(sweep, [report(0, "paused"), report(1, "finished")], 0)).toEqual(sweep);
});
