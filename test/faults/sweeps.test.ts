import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { dispatchHandler } from "../../functions/dispatch.ts";
import { billed, DEAR_REPLY } from "../support/ledger.ts";
import { chain } from "../support/protocols.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { PRICES } from "../support/world.ts";
import { killable } from "./killed.ts";
import { openTrial, trialOf } from "./trial.ts";
import { aroundEveryCall, crashAt, noteWrites } from "./writes.ts";

const PROTOCOL = { ...chain(["a"]), name: "trial", settings: { maxTokens: 10_000 } };
const SCENARIO = { protocol: PROTOCOL, respond: () => "ok", width: 1 };

async function prepared(trial, design: object) {
  await trial.api.ok("PUT", "/v1/connections/fake", { ...trial.fake.connection(), prices: PRICES });
  const sweeps = sweepsOf(trial.api);
  await sweeps.define(PROTOCOL, design);
  return sweeps;
}

test("after kill -9 in a sweep each replicate has one result, and neither cap is passed", async () => {
  // The cap lets two runs fly at once when five have shown what one costs.
  let hangFrom = 6;
  const server = await killable(() => (server.fake.calls.length >= hangFrom ? { hang: true } : DEAR_REPLY));
  const { start, wait, results } = await prepared(server, { factors: TONE, replicates: 6 });
  const { id } = await start("trial", { concurrency: 2, costUsd: 0.22 });
  await expect.poll(() => server.fake.calls.length).toBe(7);

  await server.killAndRestart(() => {
    hangFrom = Number.POSITIVE_INFINITY;
  });

  expect(await wait(id)).toMatchObject({ status: "limit_reached", finished: 8 });
  expect(server.fake.calls).toHaveLength(10);
  expect(billed(server.fake.calls)).toBeLessThanOrEqual(0.22);
  expect(new Set((await results("trial")).map(({ runId }) => runId)).size).toBe(8);
});

test("with every message delivered twice, at once and again later, each replicate runs once, within both caps", async () => {
  const duplicates: Promise<unknown>[] = [];
  const instrument = (bare) => {
    const send = async (message: object) => {
      duplicates.push(
        dispatchHandler(bare)({ Records: [{ messageId: "twin", body: JSON.stringify(message), attributes: {} }] }, {}),
      );
      await bare.queue.send(message);
      await bare.queue.send(message);
    };
    return { ...bare, queue: { send } };
  };
  const trial = await trialOf(SCENARIO, { instrument });
  let most = 0;
  trial.fake.respond = () => {
    most = Math.max(most, trial.fake.calls.filter(({ finished }) => !finished).length);
    return { ...DEAR_REPLY, delayMs: 30 };
  };
  const { sweep, results } = await prepared(trial, { factors: TONE, replicates: 8 });

  expect(await sweep("trial", { concurrency: 3, costUsd: 0.22 })).toMatchObject({
    status: "limit_reached",
    finished: 10,
  });
  expect([trial.fake.calls.length, (await results("trial")).length]).toEqual([10, 10]);
  expect(most).toBeLessThanOrEqual(3);
  expect((await Promise.all(duplicates)).flatMap((reply) => reply.batchItemFailures)).toEqual([]);
});

const submit = ({ api }) =>
  api.ok(
    "POST",
    "/v1/experiments/trial/sweeps",
    { concurrency: 1, addReplicates: 1 },
    { headers: { "idempotency-key": "trial" } },
  );

/** The writes that a sweep makes beyond its runs' own, which have a suite of their own. */
async function survey() {
  const trial = await openTrial(SCENARIO);
  await trial.boot();
  const { wait } = await prepared(trial, {});
  const points: string[] = [];
  await trial.boot({
    instrument: aroundEveryCall(noteWrites(points)),
  });
  await wait((await submit(trial)).id);
  while (await trial.deployment().backend.isBusy()) await sleep(5);
  await trial.close();
  return points.filter((point) => !point.includes("journal#"));
}

const points = await survey();

describe("a sweep", () => {
  test.each(points.flatMap((point) => ["before", "after"].map((moment) => [moment, point])))(
    "that crashes %s %s ends with one result and one call for each replicate, and one event",
    async (moment, point) => {
      const trial = await trialOf(SCENARIO);
      const { wait, results, design } = await prepared(trial, {});
      const { state, instrument } = crashAt(point, moment);
      const heard = new Map();
      const bus = { publish: async (events) => events.map(({ id, type }) => heard.set(id, type)) };
      await trial.boot({ instrument: (platform, items) => instrument({ ...platform, bus }, items) });
      const accepted = await submit(trial).catch(() => undefined);
      await expect.poll(() => state.dead, { interval: 5 }).toBe(true);

      await trial.boot({ housekeeping: true, instrument: (platform) => ({ ...platform, bus }) });
      const { id } = accepted ?? (await submit(trial));

      expect(await wait(id)).toMatchObject({ status: "completed", finished: 2, costUsd: 0.00004 });
      expect([(await results("trial")).length, (await design("trial")).replicates]).toEqual([2, 2]);
      // One may have been in flight.
      expect(trial.fake.calls.length).toBeLessThanOrEqual(3);
      await expect.poll(() => [...heard.values()], { interval: 5 }).toEqual(["sweep.finished"]);
    },
  );
});
