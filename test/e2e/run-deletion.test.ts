import { expect, test } from "vitest";
import { observationSchema } from "../../lib/experiment/observation.ts";
import { type Body, readBody, writeBody } from "../../lib/store/body.ts";
import { changeResult, listResults } from "../../lib/store/results.ts";
import { chain } from "../support/protocols.ts";
import { OUTAGE, sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, stored, deployment, callers } = useWorld();
const { define, put, start, wait, sweep, results } = sweepsOf(api);

const SECRET = "born on 3 May";
const FIELDS = '```json\n{"age": 41, "year": 1985}\n```';
const TEAM = chain(["a"], { a: { output: { age: { type: "integer" }, year: { type: "integer" } } } });
const judged = (rubric: string) => ({ judge: { model: "fake/judge", rubric } });
const METRICS = { Age: { from: "a.age" }, Clear: judged("Is it clear?") };

const answering =
  (padding = 0) =>
  ({ model }) =>
    model === "judge" ? '{"score": 4}' : `${SECRET}${".".repeat(padding)}\n\n${FIELDS}`;

const runsOf = (name: string) => api.list(`/v1/runs?tag=experiment:${name}`);

/** How many of the experiment's items and objects, and of these runs', hold the answer. */
async function copies(name: string, runs: { id: string }[]) {
  const texts = await stored(`experiment#${name}`, `experiments/${Buffer.from(name).toString("hex")}/`);
  for (const { id } of runs) texts.push(...(await stored(`run#${id}`, `runs/${id}/`)));
  return texts.filter((text) => text.includes(SECRET)).length;
}

test.each([0, 40_000])(
  "a deleted run's text is gone from its result and its judges, and its scores stay (%i characters more)",
  async (padding) => {
    fake.respond = answering(padding);
    const name = await define(TEAM, { metrics: METRICS });
    await sweep(name);
    await put(name, { metrics: { ...METRICS, Kind: judged("Is it kind?") } });
    await sweep(name);
    const [[result], runs] = [await results(name), await runsOf(name)];
    expect([result.metrics, runs.length]).toMatchObject([{ Age: 41, Clear: 4, Kind: 4 }, 3]);
    expect(await copies(name, runs)).toBeGreaterThan(3);

    await api.ok("DELETE", `/v1/runs/${result.runId}`);
    expect([await copies(name, runs), await runsOf(name), await results(name)]).toEqual([0, [], [result]]);
  },
);

test("a metric that is added after a run's deletion is missing for it, and no judge is asked", async () => {
  fake.respond = answering();
  const name = await define(TEAM, { metrics: METRICS, replicates: 2 });
  await sweep(name);
  await api.ok("DELETE", `/v1/runs/${(await results(name))[0].runId}`);

  await put(name, { replicates: 2, metrics: { Years: METRICS.Age, Age: { from: "a.year" }, Kind: judged("Kind?") } });
  fake.calls.length = 0;
  await sweep(name);
  expect((await results(name)).map(({ metrics }) => metrics)).toMatchObject([
    { Years: 41, Age: null, Kind: null },
    { Years: 41, Age: 1985, Kind: 4 },
  ]);
  expect(fake.calls).toHaveLength(1);
});

test("a run's judges go with it after their experiment has been deleted", async () => {
  fake.respond = answering();
  const name = await define(TEAM, { metrics: METRICS });
  await sweep(name);
  const [{ runId }] = await results(name);
  await api.ok("DELETE", `/v1/experiments/${name}`);
  await api.ok("DELETE", `/v1/runs/${runId}`);
  expect(await runsOf(name)).toEqual([]);
});

test("a run that a client has tagged as a judge's is not deleted with the run that it names", async () => {
  const name = await define(chain(["a"]));
  await sweep(name);
  const [{ runId }] = await results(name);
  const { id } = await api.wait((await api.ok("POST", "/v1/runs", { protocol: name, tags: { judged: runId } })).id);
  await api.ok("DELETE", `/v1/runs/${runId}`);
  expect((await api.get(`/v1/runs/${id}`)).status).toBe("completed");
});

test("a run that is deleted while it is judged is gone at once, and erased when the judge has ended", async () => {
  const name = await define(TEAM, { metrics: METRICS });
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  fake.respond = async (call) => {
    if (call.model === "judge") await released;
    return answering(40_000)(call);
  };
  const { id } = await start(name);
  await expect.poll(() => fake.calls.length).toBe(2);
  const [[{ runId }], runs] = [await results(name), await runsOf(name)];
  await api.ok("DELETE", `/v1/runs/${runId}`);
  expect((await api.send("GET", `/v1/runs/${runId}`)).status).toBe(404);

  release();
  expect(await wait(id)).toMatchObject({ status: "completed", finished: 1, failed: 0 });
  await deployment().runHousekeeping();
  expect([await copies(name, runs), await runsOf(name), fake.calls.length]).toEqual([0, [], 2]);
  expect((await results(name))[0].metrics).toMatchObject({ Age: 41, Clear: 4 });
});

test("a sweep can be cancelled after one of its runs was deleted, and the deletion is then finished", async () => {
  fake.respond = (call) => (call.model === "judge" ? { hang: true } : answering()(call));
  const name = await define(TEAM, { metrics: METRICS });
  const { id } = await start(name);
  await expect.poll(() => fake.calls.length).toBe(2);
  const [[{ runId }], runs] = [await results(name), await runsOf(name)];
  await api.ok("DELETE", `/v1/runs/${runId}`);

  expect(await api.ok("POST", `/v1/sweeps/${id}/cancel`)).toMatchObject({ status: "cancelled", running: 0 });
  const left = () =>
    deployment()
      .runHousekeeping()
      .then(() => copies(name, runs));
  await expect.poll(left).toBe(0);
});

test("a deleted run that was cut short is not continued, and its replicate starts afresh", async () => {
  fake.respond = ({ system }) => (system === "b" ? OUTAGE : "ok");
  const name = await define(chain(["a", "b"]));
  await sweep(name);
  const [{ id }] = await runsOf(name);
  await api.ok("DELETE", `/v1/runs/${id}`);

  fake.respond = () => "ok";
  fake.calls.length = 0;
  await sweep(name);
  expect(callers()).toEqual(["a", "b"]);
  expect((await results(name))[0].runId).not.toBe(id);
});

test("retention erases a sweep's runs as a deletion does", async () => {
  fake.respond = answering(40_000);
  const name = await define(TEAM, { metrics: METRICS });
  await sweep(name);
  const [before, runs] = [await results(name), await runsOf(name)];
  await deployment().runHousekeeping({ retentionDays: 1e-9 });
  expect([await copies(name, runs), await runsOf(name), await results(name)]).toEqual([0, [], before]);
});

test("a large answer that format 1 stored once for two results goes when both their runs have", async () => {
  fake.respond = answering(40_000);
  const name = await define(TEAM, { replicates: 2 });
  await sweep(name);
  const [before, runs, { platform }] = [await results(name), await runsOf(name), deployment()];
  let shared: Body;
  for await (const result of listResults(platform, name)) {
    const observed = await readBody(platform.blobs, result.observation, observationSchema);
    shared ??= await writeBody(platform.blobs, ["experiment", name], observed);
    await changeResult(platform, name, result, (now) => ({ ...now, observation: shared }));
  }

  await api.ok("DELETE", `/v1/runs/${before[0].runId}`);
  expect(await results(name)).toHaveLength(2);
  await api.ok("DELETE", `/v1/runs/${before[1].runId}`);
  expect(await copies(name, runs)).toBe(0);
});
