import fc from "fast-check";
import { expect, test } from "vitest";
import { applyJobUpdates } from "../../../lib/experiment/sweep/advance.ts";
import { allowedConcurrency } from "../../../lib/experiment/sweep/concurrency.ts";

test.each([
  ["no cap", { capUsd: undefined }, 20],
  ["no cost to go by", {}, 1],
  ["one cost, and a tight cap", { sample: { count: 1, totalUsd: 1 } }, 1],
  ["one cost, and an ample cap", { capUsd: 1000, sample: { count: 1, totalUsd: 1 } }, 20],
  ["many costs", { costUsd: 6, sample: { count: 6, totalUsd: 6 } }, 5],
  ["less left than a run costs", { costUsd: 15.5, sample: { count: 6, totalUsd: 6 } }, 1],
  ["runs that cost nothing", { sample: { count: 1, totalUsd: 0 } }, 20],
  ["costs that can't be known", { costUsd: null }, 20],
])("with %s, a sweep has so many places", (_, sweep, expected) => {
  expect(allowedConcurrency({ concurrency: 20, capUsd: 16, costUsd: 0, ...sweep })).toBe(expected);
});

test("where costs differ at most twofold, a cap leaves at most one run unfinished, in whatever order runs end", () => {
  const cost = fc.integer({ min: 100, max: 200 });
  const jobs = fc.array(fc.tuple(cost, fc.nat()), { minLength: 60, maxLength: 60 });
  fc.assert(
    fc.property(jobs, fc.integer({ min: 200, max: 6000 }), (drawn, capUsd) => {
      const counts = { next: 0, finished: 0, failed: 0, costUsd: 0, resumes: 0 };
      let sweep = applyJobUpdates(
        { status: "running", inFlight: [], total: 60, concurrency: 20, capUsd, ...counts },
        [],
        0,
      );
      const owed = () => sweep.inFlight.reduce((sum, job) => sum + drawn[job][0], sweep.costUsd);
      while (sweep.status === "running" && owed() <= capUsd) {
        const job = sweep.inFlight[drawn[sweep.finished][1] % sweep.inFlight.length];
        sweep = applyJobUpdates(sweep, [{ job, state: "finished", costUsd: drawn[job][0], scripted: false }], 0);
      }
      expect(sweep.inFlight.length).toBeLessThanOrEqual(1);
    }),
    { seed: 15 },
  );
});
