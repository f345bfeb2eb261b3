import { expect, test } from "vitest";
import { readPlan } from "../../lib/experiment/plan.ts";
import { changeExperimentRecord, putParts, readParts } from "../../lib/store/experiments.ts";
import { addDataset } from "../support/datasets.ts";
import { chain, withBlock } from "../support/protocols.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, stored, deployment } = useWorld();
const { define, put, sweep, design, results } = sweepsOf(api);

const SCORER = chain(["a"], { a: { output: { score: "number" } } });

test("2 × 2 × 2 × 10 makes 80 runs and recovers the planted effects; then only what is new is run", {
  timeout: 600_000,
}, async () => {
  fake.respond = ({ model, system, prompt }) => {
    const noise = (((fake.calls.length * 7919) % 101) - 50) / 100;
    const [big, loud] = [model === "big", prompt.startsWith("loud")];
    return withBlock(system, { score: 10 + 3 * big - 2 * loud + noise });
  };
  const factors = {
    model: { levels: ["fake/model", "fake/big"], bind: ["model"] },
    ...TONE,
    persona: { levels: ["x", "y"], bind: ["nodes.a.system"] },
  };
  const experiment = { factors, replicates: 10, metrics: { Score: {} } };
  const name = await define(SCORER, experiment);
  expect(await design(name)).toMatchObject({ pending: 80, forecast: { costUsd: null } });

  expect(await sweep(name, { concurrency: 8 })).toMatchObject({
    status: "completed",
    total: 80,
    finished: 80,
    failed: 0,
  });
  expect([fake.calls.length, (await results(name)).length]).toEqual([80, 80]);
  const { effects } = await api.get(`/v1/experiments/${name}/analysis`);
  const planted = { model: 3, tone: -2 };
  expect(effects).toHaveLength(7);
  for (const { term, effect } of effects) expect(Math.abs(effect - (planted[term] ?? 0)), term).toBeLessThan(0.6);

  expect(await sweep(name)).toMatchObject({ status: "completed", total: 0 });
  expect(fake.calls).toHaveLength(80);
  const wider = {
    ...experiment,
    replicates: 1,
    factors: { ...factors, tone: { ...TONE.tone, levels: ["calm", "loud", "sly"] } },
  };
  expect(await put(name, wider)).toMatchObject({ pending: 4, stale: [] });
  await sweep(name);
  expect(fake.calls.slice(80).map(({ prompt }) => prompt.slice(0, 3))).toEqual(Array(4).fill("sly"));
});

test("case 17: five replicates of one prompt make five calls, and sweeping again makes none", async () => {
  const name = await define(chain(["a"]), { replicates: 5 });
  await sweep(name);
  await sweep(name);
  expect(fake.calls).toHaveLength(5);
  expect((await results(name, "limit=2")).map(({ replicate }) => replicate)).toEqual([1, 2, 3, 4, 5]);

  const more = await sweep(name, { addReplicates: 2 });
  expect((await results(name, `sweep=${more.id}`)).map(({ replicate }) => replicate)).toEqual([6, 7]);
  await put(name, { replicates: 5 });
  expect((await sweep(name, { addReplicates: 1 })).total).toBe(1);
});

test("an edit makes just its cells stale, says why, and undoing it brings them back", async () => {
  const toned = (loud: string) => ({ factors: { tone: { levels: { calm: "calm", loud }, bind: ["nodes.a.prompt"] } } });
  const name = await define(chain(["a", "b"]), toned("loud"));
  await sweep(name);

  const edited = await put(name, toned("LOUD"));
  expect(edited).toMatchObject({
    pending: 1,
    stale: [{ cell: "tone_loud", results: 1, reason: "changed: nodes.a.prompt" }],
  });
  expect(edited.forecast.costUsd).toBeCloseTo(0.00004, 9);
  expect([(await results(name)).length, (await results(name, "stale=true")).length]).toEqual([1, 2]);

  await api.publish({ ...chain(["a", "b"]), name, strategy: "supervisor" });
  const restaffed = await put(name, toned("loud"));
  expect(restaffed.stale.map(({ reason }) => reason)).toEqual(Array(2).fill(expect.stringContaining("strategy")));

  await api.publish({ ...chain(["a", "b"]), name });
  expect(await put(name, toned("loud"))).toMatchObject({ pending: 0, stale: [] });
});

test("cells that come to the same protocol are measured apart, and each keeps its own results", async () => {
  const twins = (one: string) => ({ factors: { tone: { levels: { one, two: "same" }, bind: ["nodes.a.prompt"] } } });
  const name = await define(chain(["a"]), twins("same"));
  await sweep(name);
  const second = (await results(name)).filter(({ cell }) => cell === "tone_two");

  expect((await put(name, twins("edited"))).stale).toMatchObject([{ cell: "tone_one" }]);
  expect([fake.calls.length, await results(name)]).toEqual([2, second]);
});

test("each case is a run's input; another case keeps every result, and a changed metric needs no run", async () => {
  const table = "ticket,question,expected\n1,one,ONE\n2,two,TWO\n3,three,wrong\n";
  await addDataset(api, "tickets", table);
  fake.respond = ({ prompt }) => prompt.toUpperCase();
  const experiment = { cases: { dataset: "tickets", id: "ticket" } };
  const name = await define(
    { inputs: { question: "string" }, nodes: { a: { prompt: "{{input.question}}" } } },
    experiment,
  );
  await sweep(name);

  await addDataset(api, "tickets", `${table}4,four,FOUR\n`);
  expect(await put(name, { ...experiment, metrics: { Correct: { equals: { column: "expected" } } } })).toMatchObject({
    pending: 1,
    stale: [],
  });
  const scores = Object.fromEntries((await results(name)).map((result) => [result.case, result.metrics.Correct]));
  expect([scores, fake.calls.length]).toEqual([{ 1: 1, 2: 1, 3: 0 }, 3]);
});

test("case 18: a judge's nonsense is a missing score, not a zero; a new judge reruns no team", async () => {
  fake.respond = ({ model, prompt }) => {
    if (model !== "judge") return `said ${prompt}`;
    return prompt.includes("said loud") || !prompt.includes("said") ? "Bananas." : '{"score": 4}';
  };
  const judged = (rubric: string) => ({
    factors: TONE,
    metrics: { Clear: { judge: { model: "fake/judge", rubric, scale: [1, 5] } } },
  });
  const name = await define(chain(["a"]), judged("Is it clear?"));
  await sweep(name);
  const scores = async () =>
    Object.fromEntries((await results(name)).map(({ levels, metrics }) => [levels.tone, metrics.Clear]));
  expect(await scores()).toEqual({ calm: 4, loud: null });

  expect((await put(name, judged("Is it short?"))).pending).toBe(2);
  await sweep(name);
  expect(await scores()).toEqual({ calm: 4, loud: null });
  expect(fake.calls.filter(({ model }) => model !== "judge")).toHaveLength(2);
  // The prompt is the factor here, so the judge may meet it only inside the answer.
  expect(fake.calls.filter(({ prompt }) => prompt.split("calm").length > 2)).toEqual([]);
});

test("in the CSV a level that a spreadsheet would run stays text, and a negative number stays a number", async () => {
  fake.respond = () => '{"score": -2.5}';
  const factors = { tone: { levels: { "=1+1": "p", '<script>,"': "q" }, bind: ["nodes.a.prompt"] } };
  const name = await define(SCORER, { factors, metrics: { Score: {} } });
  await sweep(name);
  const { text, headers } = await api.send("GET", `/v1/experiments/${name}/results`, undefined, {
    headers: { accept: "text/csv" },
  });

  expect(headers.get("content-type")).toContain("text/csv");
  expect(text).toMatch(/^cell,tone,replicate,.*,Score,costUsd/);
  for (const cell of [",'=1+1,", ',"<script>,""",', ",-2.5,"]) expect(text).toContain(cell);
});

test("a faulty design is refused whole, and a locked one takes no change but its replicates", async () => {
  const name = await define(chain(["a"]), { factors: TONE, locked: true });
  const attempt = async (change: object) =>
    (await api.send("PUT", `/v1/experiments/${name}`, { protocol: name, factors: TONE, locked: true, ...change }))
      .status;

  expect(await attempt({ factors: { model: { levels: ["fake/a", "nowhere/b"], bind: ["model"] } } })).toBe(422);
  expect(await attempt({ replicates: 60_000 })).toBe(422);
  expect([await attempt({ factors: {} }), (await api.send("DELETE", `/v1/experiments/${name}`)).status]).toEqual([
    409, 409,
  ]);
  expect([await attempt({ replicates: 3 }), (await design(name)).pending]).toEqual([200, 6]);
});

test("a lock holds against a changed protocol, but not against a change of Consort's own wording", async () => {
  const { platform } = deployment();
  const name = await define(chain(["a"]), { locked: true });
  const attempt = async () => (await api.send("PUT", `/v1/experiments/${name}`, { protocol: name })).status;
  await changeExperimentRecord(platform, name, async (record) => {
    const plan = await readPlan(platform, record.plan);
    const [{ fingerprint }] = plan.cells;
    const parts = await (await readParts(platform, name, [fingerprint]))(fingerprint);
    await putParts(platform, name, "older", JSON.stringify({ ...parts, wording: "older" }));
    const cells = [{ ...plan.cells[0], content: "older", fingerprint: "older" }];
    return { ...record, plan: JSON.stringify({ ...plan, cells }) };
  });

  await api.publish({ ...chain(["a"], { a: { prompt: "Other." } }), name });
  expect(await attempt()).toBe(409);
  await api.publish({ ...chain(["a"]), name });
  expect(await attempt()).toBe(200);
});

test("results outlive their runs, and deleting the experiment removes them and its sweeps", async () => {
  fake.respond = () => "x".repeat(40_000);
  const name = await define(chain(["a"], { a: { prompt: "p".repeat(3000) } }));
  const { id } = await sweep(name, { costUsd: 1 });
  const [result] = await results(name);
  await api.ok("DELETE", `/v1/runs/${result.runId}`);
  expect(await results(name)).toEqual([result]);

  await api.ok("DELETE", `/v1/experiments/${name}`);
  expect(await stored(`experiment#${name}`, `experiments/${Buffer.from(name).toString("hex")}/`)).toEqual([]);
  expect(await stored(`sweep#${id}`, "none")).toEqual([]);
});
