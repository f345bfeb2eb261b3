import { beforeAll, expect, test } from "vitest";
import { addDataset } from "../support/datasets.ts";
import { fields } from "../support/graphs.ts";
import { chain, numbered } from "../support/protocols.ts";
import { OUTAGE, sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();
const { define, put, sweep, design, results } = sweepsOf(api);

beforeAll(() => addDataset(api, "fifty", ["id,n", ...numbered(50, "c").map((id, n) => `${id},${n}`)].join("\n")));

const PROTOCOL = {
  inputs: { n: "integer" },
  ...chain(["a"], { a: { prompt: "{{input.n}}", output: { score: "number" } } }),
};
const DESIGN = {
  factors: { way: { levels: ["old", "new"], bind: ["nodes.a.system"] } },
  cases: { dataset: "fifty", id: "id" },
  metrics: { score: {} },
};

/** The new way gains this much, give or take 1. */
const gaining =
  (gain: number) =>
  ({ system, prompt }) => {
    const n = Number.parseInt(prompt, 10);
    return fields({ score: (n % 3) + (system === "new" ? gain + (n % 2 ? 1 : -1) : 0) });
  };
const analysisOf = (name: string) => api.get(`/v1/experiments/${name}/analysis`);

test("a clear effect ends the sweep at a look, and sweeping again adds no run until stop is turned off", async () => {
  fake.respond = gaining(20);
  const name = await define(PROTOCOL, { ...DESIGN, stop: { margin: 0.1 } });
  const first = await sweep(name, { concurrency: 30 });
  expect(first).toMatchObject({ status: "completed", error: null, finished: 20, unfinished: 0 });
  expect(first.stoppedEarly).toEqual({
    runs: 20,
    of: 100,
    savedRuns: 80,
    savedUsd: expect.closeTo(4 * first.costUsd, 9),
    looks: 1,
  });
  expect([new Set((await results(name)).map((result) => result.case)).size, fake.calls.length]).toEqual([10, 20]);

  const { effects, notes } = await analysisOf(name);
  expect([effects[0].high - effects[0].low > 10 * 2 * effects[0].se, notes[0]]).toEqual([
    true,
    expect.stringContaining("stop early"),
  ]);
  expect([(await sweep(name)).stoppedEarly.runs, (await design(name)).pending]).toEqual([0, 80]);
  await sweep(name, { cases: [(await results(name))[0].case] });
  expect((await analysisOf(name)).effects).toEqual(effects);
  expect([(await sweep(name, { stop: false })).finished, (await analysisOf(name)).notes]).toEqual([80, []]);
});

test("no effect ends it once the interval is inside the margin, or else it goes to the end", async () => {
  fake.respond = gaining(0);
  const [wide, narrow] = [await define(PROTOCOL, DESIGN), await define(PROTOCOL, DESIGN)];
  const { stoppedEarly } = await sweep(wide, { stop: { margin: 1 } });
  const [{ low, high }] = (await analysisOf(wide)).effects;
  expect([stoppedEarly.looks > 1, low >= -1 && high <= 1]).toEqual([true, true]);
  const whole = await sweep(narrow, { stop: { margin: 0.01 } });
  expect([whole.status, whole.finished, whole.stoppedEarly]).toEqual(["completed", 100, undefined]);
  expect((await analysisOf(narrow)).notes[0]).toContain("the level 0.037");
});

test("a look counts no case that lost a run", async () => {
  const seen = new Set<number>();
  fake.respond = (call) => {
    const n = Number.parseInt(call.prompt, 10);
    seen.add(n);
    // Of the first look's ten cases, only one is whole.
    return call.system === "new" && [...seen].slice(1, 10).includes(n) ? OUTAGE : gaining(50)(call);
  };
  const { stoppedEarly, unfinished } = await sweep(await define(PROTOCOL, DESIGN), {
    stop: { margin: 0.1 },
    concurrency: 20,
  });
  expect([stoppedEarly.looks, unfinished]).toEqual([2, 9]);
});

test("without cases a replicate is a block, also where cells share turns", async () => {
  fake.respond = ({ system, prompt }) =>
    system === "first" ? String(fake.calls.length) : gaining(30)({ system, prompt: /\d+/.exec(prompt)[0] });
  const protocol = chain(["first", "a"], { a: { output: { score: "number" } } });
  const name = await define(protocol, {
    ...DESIGN,
    cases: undefined,
    replicates: 40,
    share: true,
    stop: { margin: 1 },
  });
  expect([(await sweep(name)).stoppedEarly.runs, fake.calls.length]).toEqual([24, 36]);
});

test("stop is refused where there is nothing to compare, and an edit ends its wider intervals", async () => {
  fake.respond = gaining(20);
  const name = await define(PROTOCOL, { ...DESIGN, factors: {} });
  const refusal = async (options: object) =>
    (await api.send("POST", `/v1/experiments/${name}/sweeps`, options)).body.detail;
  expect(await refusal({ stop: { margin: 1 } })).toContain("needs a factor");
  await put(name, DESIGN);
  expect(await refusal({ stop: { margin: 1 }, cases: ["c1"] })).toContain("needs every cell and case");

  await sweep(name, { stop: { margin: 1 } });
  await put(name, { ...DESIGN, factors: { way: { levels: ["p", "q"], bind: ["nodes.a.system"] } } });
  expect((await analysisOf(name)).notes.join()).not.toContain("stop early");
});

test.each([
  [-20, "worse"],
  [20, "no_worse"],
])("against a baseline, a change of %i stops the sweep, and is then %s at that look's level", async (gain, verdict) => {
  fake.respond = (call) => gaining(gain)({ ...call, system: "new" });
  const name = await define(PROTOCOL, { ...DESIGN, factors: {} });
  const baseline = {
    metric: "score",
    cells: [{ cell: "base", values: numbered(50, "c").map((id, n) => [id, n % 3]) }],
  };
  const refusal = async (options: object) =>
    (await api.send("POST", `/v1/experiments/${name}/sweeps`, options)).body.detail;
  expect(await refusal({ baseline })).toContain("only for stop");
  expect(
    await refusal({ stop: { margin: 1 }, baseline: { ...baseline, cells: [{ cell: "base", values: [["x", 1]] }] } }),
  ).toContain("shares no case");

  const { stoppedEarly } = await sweep(name, { stop: { margin: 1 }, baseline });
  const compare = () => api.ok("POST", `/v1/experiments/${name}/comparison`, { baseline, margin: 1 });
  const comparison = await compare();
  expect([stoppedEarly.runs <= 20, comparison.verdict, comparison.complete, comparison.alpha < 0.002]).toEqual([
    true,
    verdict,
    true,
    true,
  ]);
  await addDataset(api, "more", ["id,n", ...numbered(60, "c").map((id, n) => `${id},${n}`)].join("\n"));
  await put(name, { ...DESIGN, factors: {}, cases: { dataset: "more", id: "id" } });
  expect((await compare()).complete).toBe(false);
});

const levelAt = (value: number) => ({
  metric: "score",
  cells: [{ cell: "base", values: numbered(50, "c").map((id) => [id, value]) }],
});
const compared = (name: string, baseline: object) =>
  api.ok("POST", `/v1/experiments/${name}/comparison`, { baseline, margin: 0.5 });

test("cases that have not changed so far don't pass a metric without bounds", async () => {
  fake.respond = () => fields({ score: fake.calls.length > 40 ? 0 : 80 });
  const name = await define(PROTOCOL, { ...DESIGN, factors: {} });
  const { stoppedEarly } = await sweep(name, { stop: { margin: 0.5 }, baseline: levelAt(80), concurrency: 1 });
  expect([stoppedEarly.runs, (await compared(name, levelAt(80))).verdict]).toEqual([45, "worse"]);
});

test("a gate doesn't pass early while an outage has left a gap", async () => {
  fake.respond = () => (fake.calls.length <= 8 ? OUTAGE : fields({ score: 99 }));
  const name = await define(PROTOCOL, { ...DESIGN, factors: {} });
  const swept = await sweep(name, { stop: { margin: 0.5 }, baseline: levelAt(1), concurrency: 1 });
  expect([swept.unfinished, swept.stoppedEarly, (await compared(name, levelAt(1))).complete]).toEqual([
    1,
    undefined,
    false,
  ]);
});

test("a result that its judge has yet to see is pending, and no bad score", async () => {
  fake.respond = () => fields({ score: 5 });
  const name = await define(PROTOCOL, { ...DESIGN, factors: {}, stop: { margin: 0.5 } });
  expect((await sweep(name)).finished).toBe(50);
  await put(name, { ...DESIGN, factors: {}, metrics: { score: { judge: { model: "fake/judge", rubric: "Good?" } } } });
  await sweep(name, { maxRuns: 5 });
  expect((await compared(name, levelAt(3))).cells[0]).toMatchObject({ verdict: "unclear", pending: 45, lost: 0 });
  const { stoppedEarly } = await sweep(name, { stop: { margin: 0.5 }, baseline: levelAt(3) });
  expect([stoppedEarly.savedRuns > 0, (await compared(name, levelAt(3))).verdict]).toEqual([true, "no_worse"]);
});

test("a cell with no value is not taken to equal the others, and results that are stored already are all looked at", async () => {
  fake.respond = ({ system }) => (system === "new" ? { error: { status: 400 } } : fields({ score: 1 }));
  expect((await sweep(await define(PROTOCOL, DESIGN), { stop: { margin: 0.3 } })).stoppedEarly).toBeUndefined();

  fake.respond = gaining(0);
  const name = await define(PROTOCOL, DESIGN);
  await sweep(name, { stop: { margin: 0.01 }, maxRuns: 60 });
  expect((await sweep(name, { stop: { margin: 9 } })).stoppedEarly).toMatchObject({ runs: 0, looks: 5 });
});

test.each([1e-230, 1e230])("a margin of %d, which DynamoDB can't hold, still sweeps", async (margin) => {
  expect((await sweep(await define(PROTOCOL, DESIGN), { stop: { margin } })).status).toBe("completed");
});
