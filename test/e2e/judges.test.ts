import { expect, test } from "vitest";
import { addDataset } from "../support/datasets.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();
const { define, put, sweep, results } = sweepsOf(api);

const TEAM = { inputs: { question: "string" }, nodes: { a: { prompt: "{{input.question}}" } } };
const judged = (more: object = {}) => ({
  cases: { dataset: "capitals", id: "id" },
  metrics: { Right: { judge: { model: "fake/judge", rubric: "Is it right?", ...more } } },
});
const callsOf = (isJudge: boolean) => fake.calls.filter(({ model }) => (model === "judge") === isJudge);

async function swept(design: object) {
  await addDataset(api, "capitals", "id,question,expected\nfr,France?,Paris\nde,Germany?,Berlin\nxx,Atlantis?,\n");
  fake.respond = ({ model, prompt }) =>
    model === "judge" ? `{"score": ${prompt.split("Paris").length > 2 ? 5 : 1}}` : "Paris";
  const name = await define(TEAM, design);
  await sweep(name);
  return name;
}

test("a reference reaches the judge alone, reruns no team, and leaves a blank case unscored at no cost", async () => {
  const name = await swept(judged());
  expect(JSON.stringify(fake.calls)).not.toContain("Berlin");

  expect(await put(name, judged({ reference: { column: "expected" } }))).toMatchObject({ pending: 3, stale: [] });
  await sweep(name);
  const scores = Object.fromEntries((await results(name)).map((each) => [each.case, each.metrics.Right]));
  expect(scores).toEqual({ fr: 5, de: 1, xx: null });
  expect([callsOf(false).length, callsOf(true).length]).toEqual([3, 3 + 2]);
  expect(await sweep(name)).toMatchObject({ total: 0 });
  expect((await put(name, judged())).pending).toBe(0);
});

test("a reference needs a column of the cases", async () => {
  const name = await swept(judged());
  const refusal = async (design: object) =>
    (await api.send("PUT", `/v1/experiments/${name}`, { protocol: name, ...design })).body.errors;
  const path = "metrics.Right.judge.reference.column";
  const misspelt = judged({ reference: { column: "expectd" } });
  expect(await refusal(misspelt)).toEqual([{ path, message: expect.stringContaining('did you mean "expected"') }]);
  expect(await refusal({ metrics: misspelt.metrics, input: { question: "Why?" } })).toEqual([
    { path, message: expect.stringContaining("there are no cases") },
  ]);
});

test("braces in a rubric draw a warning from a check and from a put", async () => {
  const name = await swept(judged());
  expect(await put(name, judged({ rubric: 'Is it like {"a": {"b": 1}}?' }))).not.toHaveProperty("warnings");
  const design = judged({ rubric: "Is it {{expected}}?" });
  const warning = { message: expect.stringMatching(/^\{\{expected\}\} is sent as written.*reference/), offset: 6 };
  expect((await put(name, design)).warnings).toEqual([{ path: "metrics.Right.judge.rubric", ...warning }]);
  expect(await api.ok("POST", `/v1/experiments/${name}/check`, { experiment: { protocol: name, ...design } })).toEqual({
    problems: [],
    warnings: [{ path: "experiment.metrics.Right.judge.rubric", ...warning }],
  });
});

test("a list of runs leaves out the judges' when asked to", async () => {
  const name = await swept(judged());
  const { id: lookalike } = await api.ok("POST", "/v1/runs", {
    protocol: name,
    input: { question: "?" },
    tags: { judge: "x" },
  });
  await api.wait(lookalike);
  const [{ runId }] = await results(name);
  const [judge] = await api.list(`/v1/runs?tag=judged:${runId}`);
  const has = async (query: string) => (await api.list(`/v1/runs?${query}`)).some(({ id }) => id === judge.id);

  const hiding = ["judges=false", "status=completed&judges=false", `tag=experiment:${name}&judges=false`];
  const showing = [
    "",
    "judges=true",
    `tag=experiment:${name}`,
    `tag=judge:${judge.tags.judge}`,
    `protocol=${judge.protocol}`,
  ];
  for (const query of [...hiding, ...showing])
    expect([query, await has(query)]).toEqual([query, showing.includes(query)]);
  expect((await api.list("/v1/runs?judges=false")).map(({ id }) => id)).toEqual(
    expect.arrayContaining([runId, lookalike]),
  );
});
