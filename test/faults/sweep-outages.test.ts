import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chain } from "../support/protocols.ts";
import { OUTAGE, sweepsOf } from "../support/sweeps.ts";
import { PRICES } from "../support/world.ts";
import { WITH_GRAPH } from "./scenarios.ts";
import { openTrial, trialOf } from "./trial.ts";
import { aroundEveryCall, crashAt, noteWrites } from "./writes.ts";

async function prepared(trial, { protocol, children = [] }, design: object = {}) {
  await trial.api.ok("PUT", "/v1/connections/fake", { ...trial.fake.connection(), prices: PRICES });
  await trial.api.ok("PUT", "/v1/connections/box", trial.mcp.connection());
  for (const child of children) await trial.api.publish(child);
  const sweeps = sweepsOf(trial.api);
  await sweeps.define({ ...protocol, name: "trial" }, design);
  return sweeps;
}

const DESIGN = {
  factors: { heat: { levels: [0, 1], bind: ["settings.temperature"] } },
  replicates: 2,
  metrics: { Clear: { judge: { model: "fake/model", rubric: "Is it clear?", scale: [0, 100_000] } } },
};

describe.each(Object.entries(WITH_GRAPH).filter(([, { hasCohort }]) => !hasCohort))("%s", (_, scenario) => {
  const respond = (call) =>
    call.system?.includes("rubric") ? `{"score": ${call.prompt.length}}` : scenario.respond(call);
  const figures = ({ api }) =>
    Promise.all(
      ["Clear", "costUsd", "modelCalls"].map((metric) => api.get(`/v1/experiments/trial/analysis?metric=${metric}`)),
    );

  test("after an outage at each of its calls in turn, the analysis is that of an undisturbed sweep", async () => {
    const calm = await trialOf({ ...scenario, respond });
    await (await prepared(calm, scenario, DESIGN)).sweep("trial");

    // Each sweep finds the provider answering one kind of request more than the last did.
    const trial = await trialOf(scenario);
    const { sweep, design } = await prepared(trial, scenario, DESIGN);
    const [answered, refused] = [new Set<string>(), new Set<string>()];
    trial.fake.respond = (call) => {
      const kind = JSON.stringify([call.system, call.prompt, call.toolResults.length]);
      if (answered.has(kind)) return respond(call);
      refused.add(kind);
      return OUTAGE;
    };
    while ((await design("trial")).pending > 0) {
      expect(await sweep("trial")).toMatchObject({ status: "completed", failed: 0 });
      for (const kind of refused) answered.add(kind);
    }

    expect(refused.size).toBeGreaterThan(4);
    expect(await figures(trial)).toEqual(await figures(calm));
    expect(trial.fake.calls.filter(({ usage }) => usage)).toHaveLength(calm.fake.calls.length);
  });
});

const PAIR = { protocol: chain(["a", "b"]), respond: () => "ok", width: 1 };

test.each([
  ["executions that keep dying", { isRetryable: false, isCatchable: false }],
  ["a task that keeps failing", { isRetryable: false }],
])("a replicate that is lost to %s stays pending, and is continued", async (_, flags) => {
  let broken = true;
  const intercept = (invoke) => (task, cursor) =>
    broken && task === "turn" && cursor.turn === "b"
      ? Promise.reject(Object.assign(new Error("Broken"), flags))
      : invoke(task, cursor);
  const trial = await trialOf(PAIR, { intercept });
  const { start, sweep, results } = await prepared(trial, PAIR);
  const { id } = await start("trial");
  const tended = () =>
    trial
      .deployment()
      .runHousekeeping()
      .then(() => trial.api.get(`/v1/sweeps/${id}`));
  await expect.poll(tended).toMatchObject({ status: "completed", failed: 0, unfinished: 1 });

  broken = false;
  await sweep("trial");
  expect(await results("trial")).toMatchObject([{ status: "completed", failedBefore: 0 }]);
  expect(trial.fake.calls).toHaveLength(2);
});

/** Leaves one replicate cut short at its second node. */
async function interrupted(trial) {
  const sweeps = await prepared(trial, PAIR);
  trial.fake.respond = ({ system }) => (system === "b" ? OUTAGE : "ok");
  await sweeps.sweep("trial");
  trial.fake.respond = () => "ok";
  return sweeps;
}

test("the time between two sweeps is no part of a continued run's duration", async () => {
  const trial = await trialOf(PAIR);
  const { sweep, results } = await interrupted(trial);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await sweep("trial");
  expect((await results("trial"))[0].metrics.durationSeconds).toBeLessThan(3600);
});

const submit = ({ api }) =>
  api.ok("POST", "/v1/experiments/trial/sweeps", {}, { headers: { "idempotency-key": "again" } });

/** The writes of a sweep that continues a run. */
async function survey() {
  const trial = await openTrial(PAIR);
  await trial.boot();
  const { wait } = await interrupted(trial);
  while (await trial.deployment().backend.isBusy()) await sleep(5);
  const points: string[] = [];
  await trial.boot({
    instrument: aroundEveryCall(noteWrites(points)),
  });
  await wait((await submit(trial)).id);
  await trial.close();
  return points;
}

const points = (await survey()).filter((point) => / run#\S+ run\b|unfinished#|result#/.test(point));

test.each(points.flatMap((point) => ["before", "after"].map((moment) => [moment, point])))(
  "a sweep that continues a run and crashes %s %s ends with its result, and pays once for what was done",
  async (moment, point) => {
    const trial = await trialOf(PAIR);
    const { wait, results } = await interrupted(trial);
    await expect.poll(() => trial.deployment().backend.isBusy(), { interval: 5 }).toBe(false);
    const { state, instrument } = crashAt(point, moment);
    await trial.boot({ instrument });
    const accepted = await submit(trial).catch(() => undefined);
    await expect.poll(() => state.dead, { interval: 5 }).toBe(true);

    await trial.boot({ housekeeping: true });
    expect(await wait((accepted ?? (await submit(trial))).id)).toMatchObject({ finished: 1, costUsd: 0.00002 });
    expect(await results("trial")).toMatchObject([{ status: "completed", metrics: { modelCalls: 2 } }]);
    expect(trial.fake.calls.filter(({ system }) => system === "a")).toHaveLength(1);
  },
);
