import { expect, test } from "vitest";
import { addDataset } from "../support/datasets.ts";
import { OUTAGE, sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();
const { define, put, sweep } = sweepsOf(api);

const IDS = [..."abcdef"];
const protocol = { inputs: { id: "string" }, nodes: { a: { prompt: "Go." } } };
const design = (wording: string) => ({
  cases: { dataset: "letters", id: "id" },
  factors: { prompt: { levels: { only: `${wording} {{input.id}}` }, bind: ["nodes.a.prompt"] } },
  metrics: { Correct: { equals: { column: "expected" } } },
});
const baseline = { metric: "Correct", cells: [{ cell: "prompt_only", values: IDS.map((id) => [id, 1]) }] };
const compare = (name: string, body: object) => api.send("POST", `/v1/experiments/${name}/comparison`, body);
const comparison = (name: string, body: object) => api.ok("POST", `/v1/experiments/${name}/comparison`, body);

async function defined(wording: string): Promise<string> {
  await addDataset(api, "letters", ["id,expected", ...IDS.map((id) => `${id},yes`)].join("\n"));
  return define(protocol, design(wording));
}

test("a run that failed counts as the worst, and one lost to an outage keeps the comparison from passing", async () => {
  const name = await defined("Say");
  fake.respond = ({ prompt }) => (prompt.startsWith("Say a") ? OUTAGE : "yes");
  await sweep(name);
  const lacking = await comparison(name, { baseline, margin: 0.9 });
  expect(lacking).toMatchObject({ verdict: "unclear", complete: false, cells: [{ n: 5, pending: 1, worse: [] }] });
  expect((await comparison(name, { baseline, cases: ["b"] })).verdict).toBe("no_worse");

  fake.respond = () => ({ error: { status: 400 } });
  await sweep(name);
  expect((await comparison(name, { baseline, margin: 0.05 })).cells).toMatchObject([
    { verdict: "unclear", complete: true, n: 6, lost: 1, worse: [{ case: "a", before: 1, after: 0 }] },
  ]);

  for (const body of [{ baseline: { ...baseline, metric: "Other" } }, { baseline, cells: ["x"] }, {}]) {
    expect((await compare(name, body)).status).toBe(422);
  }
});

test("without a baseline, the comparison is with the stale version that was swept last", async () => {
  const right = { First: "abcdef", Second: "abc", Third: "" };
  fake.respond = ({ prompt }) => {
    const [wording = "", id] = prompt.split(/\s/);
    return right[wording].includes(id) ? "yes" : "no";
  };
  const name = await defined("First");
  for (const wording of Object.keys(right)) {
    await put(name, design(wording));
    await sweep(name);
  }
  expect((await comparison(name, {})).cells).toMatchObject([{ before: 0.5, after: 0, worseCount: 3 }]);
  await put(name, design("First"));
  expect((await comparison(name, {})).cells).toMatchObject([{ before: 0, after: 1, verdict: "no_worse" }]);
});
