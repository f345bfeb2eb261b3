import { expect, test } from "vitest";
import { billed, DEAR_REPLY } from "../support/ledger.ts";
import { chain } from "../support/protocols.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment } = useWorld();
const { define, start, wait, sweep, design, results } = sweepsOf(api);

const toned = (replicates: number) =>
  define({ ...chain(["a"]), settings: { maxTokens: 10_000 } }, { factors: TONE, replicates });

test("a pilot is balanced across the cells, and gives a forecast for the rest", async () => {
  const name = await toned(5);
  expect(await sweep(name, { maxRuns: 4 })).toMatchObject({ status: "completed", finished: 4, costUsd: 0.00008 });
  const { cells, forecast } = await design(name);
  expect(cells.map(({ finished }) => finished)).toEqual([2, 2]);
  expect(forecast.costUsd).toBeCloseTo(6 * 0.00002, 9);
});

test("a sweep keeps to its concurrency, is its experiment's only one, and a cancel leaves the rest pending", async () => {
  fake.respond = () => (fake.calls.length === 1 ? "ok" : { hang: true });
  const name = await toned(4);
  const keyed = { headers: { "idempotency-key": "once" } };
  const post = (options?: object) => api.send("POST", `/v1/experiments/${name}/sweeps`, { concurrency: 2 }, options);
  const { id } = (await post(keyed)).body;
  await expect.poll(() => fake.calls.length).toBe(3);
  expect([(await post(keyed)).body.id, (await post()).status]).toEqual([id, 409]);
  await deployment().runHousekeeping();
  expect((await api.ok("POST", `/v1/sweeps/${id}/resume`)).status).toBe("running");

  expect((await api.ok("POST", `/v1/sweeps/${id}/cancel`)).status).toBe("cancelled");
  await expect.poll(() => api.get(`/v1/sweeps/${id}`)).toMatchObject({ running: 0, finished: 1 });
  await expect.poll(() => fake.calls.map(({ aborted }) => aborted)).toEqual([false, true, true]);
  expect((await design(name)).pending).toBe(7);
});

test("costUsd is a hard cap on the whole sweep, and what it cut short stays pending", async () => {
  fake.respond = () => ({ ...DEAR_REPLY, delayMs: 50 });
  const name = await toned(6);
  expect(await sweep(name, { costUsd: 0.11 })).toMatchObject({
    status: "limit_reached",
    finished: 5,
    error: { code: "cost_cap" },
  });
  expect(billed(fake.calls)).toBeLessThanOrEqual(0.11);
  expect([(await results(name)).length, (await design(name)).pending]).toEqual([5, 7]);

  const unpriced = await define({ ...chain(["a"]), model: "fake/unpriced" });
  expect((await api.send("POST", `/v1/experiments/${unpriced}/sweeps`, { costUsd: 1 })).status).toBe(422);
  const selfCapped = await define({ ...chain(["a"]), model: "fake/unpriced", limits: { costUsd: 1 } });
  expect((await api.send("POST", `/v1/experiments/${selfCapped}/sweeps`)).status).toBe(422);
});

test("spent quota pauses the sweep, and fails no run; resume carries on", async () => {
  fake.respond = () => ({ error: { status: 429, code: "insufficient_quota" } });
  const name = await toned(3);
  const { id } = await start(name, { concurrency: 1 });
  expect(await wait(id)).toMatchObject({ status: "paused", finished: 0, error: { code: "quota_spent" } });
  expect(fake.calls).toHaveLength(1);

  fake.respond = () => "ok";
  await api.ok("POST", `/v1/sweeps/${id}/resume`);
  expect(await wait(id)).toMatchObject({ status: "completed", finished: 6, failed: 0, error: null });
});

test("failures are counted by cell, and the next sweep retries those alone", async () => {
  fake.respond = ({ prompt }) => (prompt === "loud" ? { error: { status: 400 } } : "ok");
  const name = await toned(2);
  expect(await sweep(name)).toMatchObject({ status: "completed", finished: 4, failed: 2 });
  expect((await design(name)).cells.map(({ failed }) => failed)).toEqual([0, 2]);

  const { runId } = (await results(name)).find(({ status }) => status === "failed");
  expect((await api.get(`/v1/runs/${runId}`)).resumable).toBe(false);
  expect((await api.send("POST", `/v1/runs/${runId}/resume`)).status).toBe(409);

  fake.respond = () => "ok";
  expect(await sweep(name)).toMatchObject({ total: 2, failed: 0 });
  expect((await results(name)).map(({ status }) => status)).toEqual(Array(4).fill("completed"));
  expect((await api.get(`/v1/experiments/${name}/analysis`)).cells.map(({ failureRate }) => failureRate)).toEqual([
    0, 0.5,
  ]);
});

test("a sweep whose first ten runs are refused alike pauses and says why; resume carries on", async () => {
  fake.respond = () => ({ error: { status: 400, message: `No such model (request req_${fake.calls.length})` } });
  const name = await toned(6);
  const { id } = await start(name, { concurrency: 1 });
  expect(await wait(id)).toMatchObject({
    status: "paused",
    failed: 10,
    error: { code: "provider_refused", message: expect.stringMatching(/first 10 runs.*No such model/) },
  });
  expect(fake.calls).toHaveLength(10);

  await api.ok("POST", `/v1/sweeps/${id}/resume`);
  expect(await wait(id)).toMatchObject({ status: "completed", failed: 12 });
});

test("runs that are refused for different reasons don't pause a sweep", async () => {
  fake.respond = ({ prompt }) => ({ error: { status: 400, message: `Too ${prompt}` } });
  expect(await sweep(await toned(6))).toMatchObject({ status: "completed", failed: 12 });
});
