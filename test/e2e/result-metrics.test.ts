import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { addDataset } from "../support/datasets.ts";
import { chain } from "../support/protocols.ts";
import { onceReady } from "../support/stored-results.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, stored, deployment } = useWorld();
const { define, put, sweep, design } = sweepsOf(api);

const read = async (name: string, path = "results") =>
  (await onceReady(() => api.send("GET", `/v1/experiments/${name}/${path}`))).body;
const results = async (name: string) => (await read(name)).items;
const script = (body: string) => ({ code: `function main({ text, fields, row, toolCalls }) { ${body} }` });

test("a pattern and a script score the answers that are there, and editing them reruns no team", async () => {
  await addDataset(api, "sums", "id,sum\nright,41\nwrong,7\n");
  fake.respond = () => 'It is 41.\n\n```json\n{"total": 41, "unit": "kg"}\n```';
  const team = chain(["a"], { a: { output: { total: { type: "integer" }, unit: { type: "string" } } } });
  const cases = { dataset: "sums", id: "id" };
  const name = await define(team, { cases, metrics: { Stated: { matches: "is \\d+" } } });
  await sweep(name);
  expect(await results(name)).toMatchObject([{ metrics: { Stated: 1 } }, { metrics: { Stated: 1 } }]);

  const metrics = {
    Stated: { matches: "^\\d+$" },
    Metric: { from: "a.unit", matches: "^k?g$" },
    Right: script("return fields.total === row.sum"),
    Words: script("return text.match(/It is/g).length + toolCalls.length"),
  };
  expect((await put(name, { cases, metrics })).pending).toBe(0);
  const byCase = Object.fromEntries((await results(name)).map((result) => [result.case, result.metrics]));
  expect(byCase).toMatchObject({ right: { Stated: 0, Metric: 1, Right: 1, Words: 1 }, wrong: { Right: 0 } });
  expect((await read(name, "analysis?metric=Right")).cells).toMatchObject([{ mean: 0.5 }]);
  expect(fake.calls).toHaveLength(2);
});

test("a script sees the tools that were called, with their arguments", async () => {
  const note = { name: "run_sql", arguments: { sql: "SELECT 1" } };
  await addDataset(api, "rows", "id,x\na,1\nb,2\n");
  fake.respond = () => (fake.calls.length === 1 ? { toolCalls: [note] } : "Done");
  const metrics = { Queried: script(`return JSON.stringify(toolCalls) === ${JSON.stringify(JSON.stringify([note]))}`) };
  const name = await define(chain(["a"], { a: { datasets: ["rows"] } }), { metrics });
  await sweep(name);
  expect(await results(name)).toMatchObject([{ metrics: { Queried: 1 } }]);
});

test("a script or a pattern that fails gives a missing value and a reason, and spoils no other", async () => {
  fake.respond = () => `${"a".repeat(60)}!`;
  const metrics = {
    Fine: script("return text.length"),
    Throws: script("return fields.missing.length"),
    Endless: script("for (;;);"),
    Text: script("return text"),
    Outside: { ...script("return 7"), bounds: [0, 1] },
    Broken: { code: "function main( {" },
    Slow: { matches: "^(a+)+$" },
  };
  const name = await define(chain(["a"]), { metrics });
  await sweep(name);
  const [result] = await results(name);
  expect(result.metrics).toMatchObject({ Fine: 61, Throws: null, Endless: null, Text: null, Slow: null });
  expect(result.metricErrors).toEqual({
    Throws: "TypeError: cannot read property 'length' of undefined (line 1)",
    Endless: expect.stringContaining("ran out of time"),
    Text: "main returned a string, and must return a number, a boolean or null",
    Outside: expect.stringContaining("bounds"),
    Broken: expect.stringContaining("SyntaxError"),
    Slow: "The pattern was stopped after 1 s",
  });
  const { notes } = await read(name, "analysis?metric=Slow");
  expect(notes).toContain("Slow is missing for 1 result: The pattern was stopped after 1 s");
});

test("a deleted run keeps its script's value, although nobody had read it, and its text is nowhere", async () => {
  fake.respond = () => "Zebediah 4711";
  const metrics = { Length: script("return text.length"), Quotes: script("throw new Error('Bad: ' + text)") };
  const name = await define(chain(["a"]), { metrics });
  await sweep(name);
  const [{ id }] = await api.list(`/v1/runs?tag=experiment:${name}`);
  await api.ok("DELETE", `/v1/runs/${id}`);
  const folder = `experiments/${Buffer.from(name).toString("hex")}/`;
  const copies = async () => {
    await deployment().runHousekeeping();
    const texts = await stored(`experiment#${name}`, folder);
    for (const key of (await deployment().objects(`${folder}scores/`)).keys()) {
      texts.push(gunzipSync(await deployment().platform.blobs.get(key)).toString());
    }
    return texts.filter((text) => /Zebediah|\b4711\b/.test(text));
  };
  await expect.poll(copies).toEqual([]);

  const [result] = await results(name);
  expect([result.metrics.Length, result.metricErrors]).toEqual([13, { Quotes: "Error: Bad: … (line 1)" }]);
  await put(name, { metrics: { ...metrics, Added: script("return 1") } });
  expect(await results(name)).toMatchObject([{ metrics: { Length: 13, Added: null } }]);
});

test.each([
  [{ matches: "(" }, "metrics.M.matches: is not a regular expression"],
  [{ matches: "a", code: "b" }, "takes only one of"],
  [{ code: "b", from: "a.x" }, "metrics.M.from: a script reads the run's output"],
  [{ matches: "a", from: "a.x" }, 'a has no field "x"'],
])("%j is refused", async (M, message) => {
  await expect(define(chain(["a"]), { metrics: { M } })).rejects.toThrow(message.replaceAll('"', '\\"'));
});

const add = (name: string, ...results: object[]) => api.send("POST", `/v1/experiments/${name}/results`, { results });
const JUDGED = { Yes: { matches: "yes" }, Clear: { judge: { model: "fake/judge", rubric: "Clear?" } } };
const calm = (metrics: object, rest = {}) => ({ levels: { tone: "calm" }, metrics, ...rest });

test("results from elsewhere are marked, counted and analysed, and a sweep runs only the others", async () => {
  fake.respond = ({ model }) => (model === "judge" ? '{"score": 4}' : "yes");
  const name = await define(chain(["a"]), { factors: TONE, metrics: JUDGED });
  expect((await add(name, calm({ Yes: 1 }))).status).toBe(204);
  await add(name, calm({ Yes: 0, costUsd: 2 }));
  expect(await design(name)).toMatchObject({ pending: 1, external: 1 });
  expect(await sweep(name)).toMatchObject({ total: 1, finished: 1 });

  const external = (await results(name)).filter((result) => result.external);
  expect(external).toMatchObject([{ runId: "", metrics: { Yes: 0, Clear: null, costUsd: 2, modelCalls: null } }]);
  expect((await read(name, "analysis")).cells.map(({ mean }) => mean)).toEqual([0, 1]);
  const over = await add(name, { levels: { tone: "loud" }, metrics: { Yes: 0 } });
  expect([over.status, over.body.detail]).toEqual([422, expect.stringContaining("has the result of run_")]);
});

test("a failure from elsewhere is run again, and the run's result takes its place", async () => {
  const name = await define(chain(["a"]), { metrics: { Yes: JUDGED.Yes } });
  await add(name, { status: "failed", metrics: { Yes: 0 } });
  await sweep(name);
  expect(await results(name)).toMatchObject([{ status: "completed", runId: expect.stringMatching(/^run_/) }]);
});

test.each([
  [{ metrics: {} }, "results.1.levels.tone: is required"],
  [{ levels: { tone: "clam" }, metrics: {} }, 'there is no level "clam"'],
  [calm({}, { case: "x" }), 'results.1.case: there is no case "x"'],
  [calm({ Yse: 1 }), "results.1.metrics.Yse: is not a metric"],
  [calm({ Clear: 6 }), "must be at most 5"],
  [calm({}, { replicate: 2 }), "is given twice"],
  [calm({}, { replicate: 60_000 }), "may be at most 50000"],
])("a batch with %j stores nothing", async (bad, message) => {
  const name = await define(chain(["a"]), { factors: TONE, metrics: JUDGED });
  const { status, body } = await add(name, calm({ Yes: 1 }, { replicate: 2 }), bad);
  expect([status, body.detail, await results(name)]).toEqual([422, expect.stringContaining(message), []]);
});
