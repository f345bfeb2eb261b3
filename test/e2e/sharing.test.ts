import { beforeAll, expect, test } from "vitest";
import { addDataset } from "../support/datasets.ts";
import { latch } from "../support/latch.ts";
import { chain, numbered, supervised } from "../support/protocols.ts";
import { FIVE, LAST_PROMPTS, sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();
const { define, put, sweep, design, results } = sweepsOf(api);

beforeAll(() => addDataset(api, "three", "id,q\nx,1\ny,2\nz,3"));

const CASES = { dataset: "three", id: "id" };
const varied = (node: string, ...levels: string[]) => ({ [node]: { levels, bind: [`nodes.${node}.prompt`] } });
const countOf = (node: string) => callers().filter((caller) => caller === node).length;

test("a chain of five with four prompts at its last node makes 8 calls for each case and replicate", async () => {
  fake.respond = () => `Reply ${fake.calls.length}`;
  const name = await define(FIVE, { factors: LAST_PROMPTS, cases: CASES, replicates: 2, share: true });
  const { costUsd, saved, ...swept } = await sweep(name, { concurrency: 3 });
  expect([swept.status, swept.finished, fake.calls.length, countOf("a"), saved.calls]).toEqual([
    "completed",
    24,
    48,
    6,
    72,
  ]);

  const all = await results(name);
  expect([new Set(all.map(({ metrics }) => metrics.modelCalls)), all.filter(({ shared }) => shared).length]).toEqual([
    new Set([5]),
    18,
  ]);
  expect(all.reduce((sum, { metrics }) => sum + metrics.costUsd, 0)).toBeCloseTo(costUsd + saved.costUsd, 9);
  const upstream = await Promise.all(
    all.map(async (result) => `${result.case} ${result.replicate} ${(await api.node(result.runId, "d")).output}`),
  );
  expect([new Set(upstream).size, new Set(upstream.map((text) => text.slice(4))).size]).toEqual([6, 6]);
  expect(await api.list(`/v1/runs?tag=experiment:${name}&tag=case:y`)).toHaveLength(8);
});

test("a level that is added later shares with stored runs, unless they are gone, and the forecast allows for it", async () => {
  const name = await define(FIVE, { factors: varied("e", "one", "two"), replicates: 2, share: true });
  await sweep(name);
  const [{ metrics }] = await results(name);
  for (const { runId, replicate } of await results(name))
    if (replicate === 2) await api.ok("DELETE", `/v1/runs/${runId}`);
  const { forecast } = await put(name, {
    factors: varied("e", "one", "two", "six", "ten"),
    replicates: 2,
    share: true,
  });
  expect(forecast).toEqual({ runs: 4, shared: 0.6, costUsd: expect.closeTo(4 * 0.4 * metrics.costUsd, 9) });
  fake.calls.length = 0;
  await sweep(name);
  expect([countOf("a"), countOf("e")]).toEqual([1, 4]);
});

test.each([
  ["two factors of a chain", FIVE, { ...varied("c", "p", "q"), ...varied("e", "p", "q") }, 2 + 2 * 2 + 4],
  ["a supervisor's workers", supervised(["x", "y"]), varied("y", "p", "q", "r"), 2 + 3 * 2],
  ["the first node", FIVE, varied("a", "p", "q"), 10],
  ["a run with a cap of its own", { ...FIVE, limits: { costUsd: 9 } }, varied("e", "p", "q"), 10],
])("with %s, cells share all that they may", async (_, protocol, factors, calls) => {
  fake.respond = () => `Reply ${fake.calls.length}`;
  await sweep(await define(protocol, { factors }), { share: true });
  expect(fake.calls).toHaveLength(calls);
});

test("a shared turn that fails, fails in every cell, so that none has a second chance", async () => {
  fake.respond = ({ system }) => (system === "b" && countOf("b") === 1 ? { error: { status: 400 } } : "Fine.");
  const name = await define(FIVE, { factors: LAST_PROMPTS, share: true });
  expect([(await sweep(name)).failed, callers()]).toEqual([4, ["a", "b"]]);
  expect([(await sweep(name)).failed, fake.calls.length]).toEqual([0, 10]);
});

test("an outage in a shared turn is no cell's failure", async () => {
  fake.respond = ({ system }) =>
    system === "b" && countOf("b") <= 8 ? { error: { status: 503, retryAfter: 0 } } : "Fine.";
  const name = await define(FIVE, { factors: varied("e", "p", "q"), share: true });
  expect([await sweep(name), await sweep(name), countOf("a")]).toMatchObject([
    { finished: 1, failed: 0, unfinished: 1 },
    { finished: 1, failed: 0 },
    1,
  ]);
});

test("without cases, the analysis compares cells within each replicate", async () => {
  fake.respond = ({ system, prompt }) =>
    system === "a"
      ? String(100 * countOf("a"))
      : `{"n": ${Number(/\d+/.exec(prompt)[0]) + Number(prompt.startsWith("more"))}}`;
  const protocol = chain(["a", "b"], { b: { output: { n: "number" } } });
  const name = await define(protocol, {
    factors: varied("b", "less", "more"),
    replicates: 4,
    metrics: { n: {} },
    share: true,
  });
  await sweep(name, { concurrency: 1 });
  const { unit, effects, notes } = await api.get(`/v1/experiments/${name}/analysis`);
  expect([unit, effects[0], notes[0]]).toMatchObject([
    "replicate",
    { low: 1, high: 1 },
    expect.stringContaining("share turns"),
  ]);
});

test("a sweep runs only the cells and cases that it is given, and names one that doesn't exist", async () => {
  const name = await define(chain(numbered(1)), { factors: varied("n0", "p", "q"), cases: CASES });
  await sweep(name, { cells: ["n0_q"], cases: ["z", "x"] });
  expect([
    (await results(name)).map((result) => `${result.cell} ${result.case}`).sort(),
    (await design(name)).pending,
  ]).toEqual([["n0_q x", "n0_q z"], 4]);
  const { status, body } = await api.send("POST", `/v1/experiments/${name}/sweeps`, { cells: ["n0_p", "n1_qq"] });
  expect([status, body.errors]).toMatchObject([
    422,
    [{ path: "cells.1", message: expect.stringContaining('no cell "n1_qq"') }],
  ]);
});

test("a pilot runs whole blocks", async () => {
  const name = await define(FIVE, { factors: LAST_PROMPTS, replicates: 9, share: true });
  await sweep(name, { maxRuns: 8, concurrency: 8 });
  expect([(await design(name)).cells.map(({ finished }) => finished), fake.calls.length]).toEqual([[2, 2, 2, 2], 16]);
});

test("shared turns that ran side by side count towards a result's time once", async () => {
  const wide = ["a", "b", "c", "d"];
  const allBegun = latch();
  fake.respond = () => {
    if (fake.calls.length === wide.length) allBegun.open();
    return allBegun.opened.then(() => ({ text: "Fine.", delayMs: 100 }));
  };
  const protocol = {
    ...FIVE,
    strategy: "pipeline",
    pipeline: { maxConcurrency: 4 },
    edges: wide.map((id) => [id, "e"]),
  };
  const name = await define(protocol, { factors: varied("e", "p", "q"), share: true });
  await sweep(name);
  const [source, sharer] = (await results(name)).sort((a, b) => Number(!!a.shared) - Number(!!b.shared));
  const { createdAt, stoppedAt } = await api.get(`/v1/runs/${sharer.runId}`);
  const added = sharer.metrics.durationSeconds - (Date.parse(stoppedAt) - Date.parse(createdAt)) / 1000;
  expect([added > 0, added < source.metrics.durationSeconds]).toEqual([true, true]);
});
