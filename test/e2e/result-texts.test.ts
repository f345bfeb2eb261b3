import { csvParseRows } from "d3-dsv";
import { expect, test } from "vitest";
import { addDataset } from "../support/datasets.ts";
import { withBlock } from "../support/protocols.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();
const { define, put, sweep, results } = sweepsOf(api);

const ALL = "with=input,output,expected,reason";
const TEAM = { inputs: { question: "string" }, nodes: { a: { system: "calm", prompt: "{{input.question}}" } } };
const TONE = { tone: { levels: ["calm", "loud"], bind: ["nodes.a.system"] } };
const RIGHT = { equals: { column: "expected" } };
const judge = (rubric: string) => ({ judge: { model: "fake/judge", rubric } });
const DESIGN = { cases: { dataset: "capitals", id: "id" }, metrics: { Right: RIGHT, Clear: judge("Clear?") } };

async function swept(design: object = DESIGN, answer = "Paris") {
  await addDataset(api, "capitals", "id,question,expected,notes\nfr,France?,Paris,x\nde,Germany?,Berlin,y\n");
  fake.respond = ({ model, prompt }) =>
    model === "judge"
      ? withBlock(`On ${/Rubric:\n(.*)/.exec(prompt)?.[1]} ${/\w+\?"/.exec(prompt)?.[0]}`, { score: 4 })
      : answer;
  const name = await define(TEAM, design);
  await sweep(name);
  return name;
}

async function csvOf(name: string, query: string) {
  const path = `/v1/experiments/${name}/results?${query}`;
  const { text } = await api.send("GET", path, undefined, { headers: { accept: "text/csv" } });
  const [header = [], ...rows] = csvParseRows(text);
  return rows.map((row) => Object.fromEntries(header.map((column, at) => [column, row[at]])));
}

test("a result has the texts that are asked for, and no others", async () => {
  const name = await swept();
  const [plain] = await results(name, "case=de");
  expect(Object.keys(plain).filter((key) => /input|output|fields|expected|reason/.test(key))).toEqual([]);
  expect(await results(name, "case=de&with=expected")).toEqual([{ ...plain, expected: { expected: "Berlin" } }]);
  expect(await results(name, `case=de&${ALL}`)).toEqual([
    {
      ...plain,
      input: { question: "Germany?" },
      output: "Paris",
      fields: {},
      expected: { expected: "Berlin" },
      reason: { Clear: 'On Clear? Germany?"' },
    },
  ]);
  expect(await csvOf(name, `case=de&${ALL}`)).toMatchObject([
    { Right: "0", input: "Germany?", output: "Paris", expected: "Berlin", reason: 'On Clear? Germany?"' },
  ]);
});

test("the reason is that of the current judge, whichever sweep asked it", async () => {
  const name = await swept();
  const reasons = async () => (await results(name, "case=fr&with=reason"))[0].reason;
  await put(name, { ...DESIGN, metrics: { Clear: judge("Short?"), Old: judge("Clear?") } });
  expect(await reasons()).toEqual({ Old: 'On Clear? France?"' });
  await sweep(name);
  expect(await reasons()).toEqual({ Clear: 'On Short? France?"', Old: 'On Clear? France?"' });
});

test("results can be chosen by cell and by case, and an unknown name is refused with advice", async () => {
  const name = await swept({ ...DESIGN, factors: TONE });
  const found = async (query: string) => (await results(name, query)).map((each) => `${each.cell} ${each.case}`).sort();
  expect(await found("case=fr&limit=1")).toEqual(["tone_calm fr", "tone_loud fr"]);
  expect(await found("cell=tone_loud&case=fr&case=de")).toEqual(["tone_loud de", "tone_loud fr"]);
  for (const [query, path, message] of [
    ["cell=tone_lod", "cell", 'did you mean "tone_loud"'],
    ["case=italy", "case", "there is no case"],
    ["with=output,answer", "with", "input, output, expected, reason"],
  ]) {
    const { body } = await api.send("GET", `/v1/experiments/${name}/results?${query}`);
    expect(body.errors).toEqual([{ path, message: expect.stringContaining(message ?? "") }]);
  }
});

test("a stale result has the input and the expected answer that it was run with", async () => {
  const name = await swept();
  await addDataset(api, "capitals", "id,question,expected\nfr,La France?,Lutetia\n");
  await api.publish({ ...TEAM, name, inputs: { question: "string", extra: { type: "string", default: "new" } } });
  await put(name, DESIGN);
  expect(await results(name, `stale=true&case=fr&${ALL}`)).toMatchObject([
    { stale: true, input: { question: "France?" }, expected: { expected: "Paris" } },
  ]);
});

test("a deleted run's texts are not shown, and its values are", async () => {
  const name = await swept();
  const [before] = await results(name, "case=fr");
  await api.ok("DELETE", `/v1/runs/${before.runId}`);
  expect(await results(name, `case=fr&${ALL}`)).toEqual([{ ...before, deleted: true }]);
  expect(await csvOf(name, `case=fr&${ALL}`)).toMatchObject([{ Right: "1", input: "", output: "", reason: "" }]);
});

test("a failed run says why, and a result from elsewhere has its case's texts", async () => {
  const name = await swept({ ...DESIGN, metrics: { Right: RIGHT } });
  await api.ok("POST", `/v1/experiments/${name}/results`, {
    results: [{ case: "fr", replicate: 2, metrics: { Right: 1 } }],
  });
  fake.respond = () => ({ error: { status: 400, message: "Not today" } });
  await put(name, { ...DESIGN, metrics: { Right: RIGHT }, replicates: 2 });
  await sweep(name);
  const second = async (id: string) => (await results(name, `case=${id}&${ALL}`))[1];
  expect(await second("de")).toMatchObject({ output: null, error: expect.stringContaining("Not today") });
  expect(await second("fr")).toMatchObject({ external: true, input: { question: "France?" }, output: null });
});

test.for([
  ["=HYPERLINK(1)", "'=HYPERLINK(1)"],
  ["- one\n- two", "'- one\n- two"],
  ['a\r=1;"b",\0', 'a\r=1;"b",\uFFFD'],
])("the answer %j stays one text in the CSV, beside a metric that is named like it", async ([answer, written]) => {
  const name = await swept({ ...DESIGN, metrics: { Output: RIGHT } }, answer);
  expect(await csvOf(name, "case=fr&with=output")).toMatchObject([{ Output: "0", _output: written }]);
});

test("however long the answers are, each is cut to fit a spreadsheet, and a page to fit a Lambda's reply", async () => {
  fake.respond = () => '"'.repeat(100_000);
  const name = await define({ nodes: { a: { prompt: "Go" } } }, { replicates: 40 });
  await sweep(name, { concurrency: 20 });
  const { text, body } = await api.send("GET", `/v1/experiments/${name}/results?${ALL}&limit=1000`);
  expect(JSON.stringify(text).length).toBeLessThan(3.2 * 2 ** 20);
  expect(body.items[0]).toMatchObject({ clipped: true, output: `${'"'.repeat(30_000)}…` });
  expect(body.items.length).toBeLessThan(40);
  expect(new Set((await results(name, ALL)).map(({ runId }) => runId)).size).toBe(40);
});

test("a page reads the texts of at most 100 results", async () => {
  fake.respond = () => "Short.";
  const name = await define({ nodes: { a: { prompt: "Go" } } }, { replicates: 110 });
  await sweep(name, { concurrency: 20 });
  const sizeOf = async (query: string) =>
    (await api.get(`/v1/experiments/${name}/results?limit=1000&${query}`)).items.length;
  expect([await sizeOf(ALL), await sizeOf("")]).toEqual([100, 110]);
});

test.for([
  [
    "cases.jsonl",
    '{"id": "a", "items": ["x", "y"], "who": {"age": 3}, "wanted": ["Y", "x"], "facts": {"b": [2], "a": 1}}',
  ],
  [
    "cases.csv",
    'id,items,who,wanted,facts\na,"[""x"", ""y""]","{""age"": 3}","[""Y"", ""x""]","{""b"": [2], ""a"": 1}"',
  ],
])("a case in %s may hold lists and objects, as inputs and as expected answers", async ([fileName, content = ""]) => {
  expect(await addDataset(api, "nested", content, { fileName })).toMatchObject({ status: "ready" });
  fake.respond = () => withBlock("Done.", { list: ["y", "x"], facts: { a: 1, b: [2] } });
  const nodes = { a: { prompt: "{{input.items}} {{input.who}}", output: { list: "array", facts: "object" } } };
  const metrics = {
    List: { from: "a.list", equals: { column: "wanted" } },
    Facts: { from: "a.facts", equals: { column: "facts" } },
    Order: { from: "a.list", equals: { column: "items" } },
    Coded: { code: "function main({ row }) { return row.facts.b[0] + row.wanted.length; }" },
  };
  const name = await define(
    { inputs: { items: "array", who: "object" }, nodes },
    { cases: { dataset: "nested" }, metrics },
  );
  await sweep(name);
  expect(await results(name, ALL)).toMatchObject([
    {
      metrics: { List: 1, Facts: 1, Order: 0, Coded: 4 },
      input: { items: ["x", "y"], who: { age: 3 } },
      fields: { "a.list": ["y", "x"] },
      expected: { wanted: ["Y", "x"], facts: { a: 1, b: [2] } },
    },
  ]);
});
