import { beforeAll, expect, test } from "vitest";
import { linesOf, statusesOf } from "../support/api.ts";
import { COHORT, SPLIT } from "../support/data-team.ts";
import { addDataset } from "../support/datasets.ts";
import { withBlock } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();
beforeAll(() => addDataset(api, "cohort", COHORT, SPLIT));

const script = (body: string, more: object = {}) => ({
  type: "script",
  code: `function main(given) { ${body} }`,
  ...more,
});

test("a script gets the inputs, its ancestors and the train half, and a chain through it is still a chain", async () => {
  fake.respond = () => withBlock("Counted.", { n: 4 });
  const body =
    "console.log(given.nodes.a.output); return { total: given.inputs.k * given.nodes.a.fields.n + given.train.length }";
  const run = await api.run(
    {
      inputs: { k: "integer" },
      nodes: {
        a: { prompt: "Count.", output: { n: "integer" } },
        s: script(body, { datasets: ["cohort"], output: { total: "integer" } }),
        b: { prompt: "It is {{node:s.total}}." },
      },
      edges: [["a", "s", "b"]],
    },
    { k: 100 },
  );

  expect(fake.calls[1].prompt).toMatch(/^It is 442\./);
  expect(await api.node(run.id, "s")).toMatchObject({
    type: "script",
    model: null,
    fields: { total: 442 },
    logs: ["Counted."],
  });
  const transcript = await api.transcript(run.id);
  expect([linesOf(transcript), transcript[2].parts]).toEqual([
    ["user>a", "a>s", "s>b", "b>user"],
    [{ text: '{"total":442}' }],
  ]);
});

test.each([
  ["loops for ever", script("for (;;);", { timeoutSeconds: 2 }), "script_timeout"],
  ["eats memory", script("const all = []; for (;;) all.push(new Uint8Array(1e7));"), "script_memory"],
  ["reaches for the host", script("return require('node:fs')"), "script_failed"],
  ["returns a field of the wrong type", script("return { n: 'x' }", { output: { n: "integer" } }), "script_failed"],
])("a script that %s fails its node, and the rest are skipped", async (_, s, code) => {
  const run = await api.run({ nodes: { s, b: { prompt: "Never." } }, edges: [["s", "b"]] });
  expect([run.error.code, run.error.node, statusesOf(run)]).toEqual([code, "s", { s: "failed", b: "skipped" }]);
});

test("resuming runs a failed script again", async () => {
  const run = await api.run({ nodes: { s: script("throw new Error('No')") } });
  expect((await api.resume(run.id)).error.message).toContain("No");
  expect((await api.node(run.id, "s")).attempts).toBe(2);
});

test("an estimator script gets neither test labels nor the id column, and Consort computes its score", async () => {
  const code = `function main({ test }) {
    if (test.some((row) => "y" in row || "id" in row)) throw new Error("leak");
    return test.map(() => "SICK");
  }`;
  const run = await api.run({
    nodes: { s: { type: "score", datasets: ["cohort"], estimator: { language: "javascript", code } } },
  });
  expect(run).toMatchObject({
    status: "completed",
    fields: { accuracy: 0.5, balanced_accuracy: 0.5 },
    usage: { modelCalls: 0 },
  });
});
