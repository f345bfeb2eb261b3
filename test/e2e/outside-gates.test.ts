import { beforeAll, expect, test } from "vitest";
import { addDataset } from "../support/datasets.ts";
import { fields } from "../support/graphs.ts";
import { chain, numbered } from "../support/protocols.ts";
import { onceReady } from "../support/stored-results.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

// Values that no run of the team gave must not decide a gate unseen, or steer what a sweep spends.

const { api, fake } = useWorld();
const { define, put, sweep, design, results } = sweepsOf(api);

const IDS = numbered(12, "c");
const DESIGN = { cases: { dataset: "twelve", id: "id" }, metrics: { Yes: { matches: "yes" } } };
const baseline = { metric: "Yes", cells: [{ cell: "base", values: IDS.map((id) => [id, 1]) }] };

beforeAll(() => addDataset(api, "twelve", ["id,n", ...IDS.map((id) => `${id},1`)].join("\n")));

const post = (name: string, result: object) =>
  api.send("POST", `/v1/experiments/${name}/results`, {
    results: IDS.map((id) => ({ case: id, metrics: { Yes: 1 }, ...result })),
  });
const compare = (name: string) => api.ok("POST", `/v1/experiments/${name}/comparison`, { baseline, margin: 0.5 });

test("a gate says that its results came from elsewhere, and is incomplete once they lack the metric", async () => {
  const name = await define(chain(["a"]), DESIGN);
  await post(name, {});
  expect(await compare(name)).toMatchObject({
    verdict: "no_worse",
    notes: ["12 of 12 results were measured elsewhere."],
  });
  await put(name, { ...DESIGN, metrics: { Yes: { matches: "yes|Yes" } } });
  expect(await compare(name)).toMatchObject({
    verdict: "unclear",
    complete: false,
    notes: [expect.stringContaining("add them again")],
  });
});

test("a replicate beyond the design hides no pending run, and its number and cost steer no sweep", async () => {
  const name = await define(chain(["a"]), DESIGN);
  await post(name, { replicate: 42, metrics: { Yes: 1, costUsd: 0 } });
  expect([(await compare(name)).complete, (await design(name)).forecast.costUsd]).toEqual([false, null]);
  expect((await sweep(name, { addReplicates: 1 })).total).toBe(24);
});

test("a failure from elsewhere scores 0 as a run's does, and metrics of one definition can't be given two values", async () => {
  const twin = { code: "function main() { return null }" };
  const name = await define(chain(["a"]), { ...DESIGN, metrics: { ...DESIGN.metrics, A: twin, B: twin } });
  await post(name, { status: "failed", metrics: {} });
  expect((await results(name))[0].metrics).toMatchObject({ Yes: 0, A: null });
  expect((await post(name, { metrics: { A: 1, B: 2 } })).body.detail).toContain("is defined as B is");
});

test("no answer matches no pattern, not even one that only forbids", async () => {
  fake.respond = () => fields({ reply: null });
  const metrics = { Polite: { from: "a.reply", matches: "^(?!.*rude)" } };
  const name = await define(chain(["a"], { a: { output: { reply: "string" } } }), { metrics });
  await sweep(name);
  expect((await results(name))[0].metrics.Polite).toBe(0);
});

test("after ten timeouts in a row, a script is not tried on the rest", async () => {
  const name = await define(chain(["a"]), { cases: DESIGN.cases });
  await sweep(name);
  // The last result would return at once, were it tried.
  const code = `function main({ row }) { while (row.id !== "${(await results(name)).at(-1).case}"); return 1 }`;
  await put(name, { cases: DESIGN.cases, metrics: { Slow: { code } } });
  const { body } = await onceReady(() => api.send("GET", `/v1/experiments/${name}/results`));
  expect(body.items.map(({ metrics, metricErrors }) => [metrics.Slow, metricErrors.Slow])).toEqual(
    Array(12).fill([null, expect.stringMatching(/./)]),
  );
});
