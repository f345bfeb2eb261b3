import { describe, expect, test } from "vitest";
import { accept, IMPUTE, stagedNode, transform } from "../support/data-team.ts";
import { asking, peers } from "../support/protocols.ts";
import type { Scenario } from "./scenarios.ts";
import { openTrial, trialOf } from "./trial.ts";
import { aroundEveryCall, crashAt, noteWrites, oneTaskAtATime } from "./writes.ts";

const REPLIES = [
  { toolCalls: [transform(IMPUTE), { name: "look", arguments: {} }] },
  asking(["b", "Good?"]),
  { toolCalls: [accept()] },
];

/** Its copy has every kind of write: a table's files, a slot's scratch and versions, a long result, and a conversation. */
const SCENARIO: Scenario = {
  protocol: peers(["a", "b"], { a: stagedNode("dc", { tools: ["box/look"] }) }),
  tools: { look: { run: () => "語".repeat(20_000) } },
  hasCohort: true,
  respond: ({ system, messages }) => (system === "a" && REPLIES[(messages.length - 1) / 2]) || "Done.",
  width: 1,
};

/** Runs the scenario, and returns the request that reuses that run under these options. */
async function prepared(trial, options) {
  const { id } = await trial.api.wait(await trial.submit());
  const calls = () => [trial.fake.calls.length, trial.mcp.calls.length];
  const before = calls();
  await trial.boot(options);
  const body = { protocol: "trial", reuse: { run: id } };
  return {
    rerun: async () => (await trial.api.ok("POST", "/v1/runs", body, { headers: { "idempotency-key": "again" } })).id,
    async outcome(rerun: string) {
      await trial.api.wait(rerun);
      await trial.api.ok("DELETE", `/v1/runs/${id}`);
      const outcome = JSON.stringify(await trial.outcome(rerun));
      const files = [...(await trial.deployment().objects(`runs/${rerun}`)).keys()].filter((key) =>
        key.endsWith("parquet"),
      );
      return { ...JSON.parse(outcome), files: files.length, newCalls: calls().map((count, at) => count - before[at]) };
    },
  };
}

async function survey() {
  const points: string[] = [];
  const instrument = aroundEveryCall(noteWrites(points));
  const trial = await openTrial(SCENARIO);
  try {
    await trial.boot();
    const { rerun, outcome } = await prepared(trial, { instrument, intercept: oneTaskAtATime });
    const id = await rerun();
    await trial.api.wait(id);
    // Settling comes after the status, and is the same for any run.
    const copying = points.slice(0, points.findLastIndex((point) => point.includes("journal#")) + 1);
    return { points: copying, expected: await outcome(id) };
  } finally {
    await trial.close();
  }
}

const { points, expected } = await survey();

describe("a run that reuses another", () => {
  test("calls nothing, and copies files, slots and pages", () => {
    expect(expected).toMatchObject({ status: "completed", newCalls: [0, 0], files: 2, usage: { modelCalls: 0 } });
    for (const write of [/^blobs.copy/, /^blobs.put/, /slot#/, /conversation#/]) {
      expect(points).toContainEqual(expect.stringMatching(write));
    }
  });

  test.each(points.flatMap((point) => ["before", "after"].map((moment) => [moment, point])))(
    "ends the same after a crash %s %s",
    async (moment, point) => {
      const { state, instrument } = crashAt(point, moment);
      const trial = await trialOf(SCENARIO);
      const { rerun, outcome } = await prepared(trial, { instrument });
      await rerun().catch(() => undefined);
      await expect.poll(() => state.dead, { interval: 5 }).toBe(true);
      await trial.boot();
      await trial.deployment().runHousekeeping();
      expect(await outcome(await rerun())).toEqual(expected);
    },
  );

  test("ends the same when every task is delivered twice at once", async () => {
    const intercept = (invoke) => async (task, cursor) =>
      (await Promise.all([invoke(task, cursor), invoke(task, cursor)]))[0];
    const { rerun, outcome } = await prepared(await trialOf(SCENARIO), { intercept });
    expect(await outcome(await rerun())).toEqual(expected);
  });
});
