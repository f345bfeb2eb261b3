import { expect, test } from "vitest";
import { agentOf, labelOf, modelsOf, nodeOf } from "../../lib/protocol/agent.ts";
import { datasetsOf } from "../../lib/protocol/datasets.ts";
import { fieldValues } from "../../lib/protocol/field-values.ts";
import type { Fields } from "../../lib/protocol/fields.ts";
import { ancestors, walkOrder } from "../../lib/protocol/graph.ts";
import { protocolSchema } from "../../lib/protocol/schema.ts";
import { faults, protocolOf, warnings, wired } from "./drafts.ts";

const agent = { prompt: "Work.", datasets: ["cohort"] };
const script = { type: "script", code: "function main() {}", output: { n: "int" } };
const score = { type: "score", datasets: ["cohort"] };

function chain(...nodes: object[]): Record<string, unknown> {
  const ids = [..."abc"].slice(0, nodes.length);
  return { nodes: Object.fromEntries(ids.map((id, n) => [id, nodes[n]])), edges: ids.length > 1 ? [ids] : [] };
}

test("each type of node takes its defaults, and stays canonical", () => {
  const protocol = protocolOf(chain({ datasets: ["visits", "cohort"], stage: "dc" }, script, score));
  expect(agentOf(protocol, "a")).toMatchObject({ datasets: ["visits", "cohort"], stage: "dc" });
  expect(nodeOf(protocol, "b")).toMatchObject({ language: "javascript", datasets: [], timeoutSeconds: 60 });
  expect(nodeOf(protocol, "c")).toMatchObject({ estimator: "linear", timeoutSeconds: 600 });
  expect(datasetsOf(protocol)).toEqual(["visits", "cohort"]);
  expect(JSON.stringify(protocolSchema.parse(protocol))).toBe(JSON.stringify(protocol));
});

test("scripts and scores need no model, and are not agents", () => {
  const keys = chain({ ...script, label: "Count" }, score);
  expect(faults({ ...keys, model: undefined })).toEqual([]);
  expect(modelsOf(protocolOf(keys))).toEqual([]);
  expect(labelOf(protocolOf(keys), "a")).toBe("Count");
  expect(() => agentOf(protocolOf(keys), "b")).toThrow("is a score, not an agent");
});

test.each(["sequential", "pipeline"])("scripts and scores may stand anywhere in a %s protocol", (strategy) => {
  for (const keys of [chain(agent, script, score), chain(script, score, {}), chain(score, agent, script)]) {
    expect(faults({ ...keys, strategy })).toEqual([]);
  }
});

test.each(["supervisor", "peer"])(
  "under %s, scripts and scores follow the team as declared, whatever their edges",
  (strategy) => {
    const keys = wired(strategy, "sacb", "sab bc", { a: agent, b: agent, s: script, c: score });
    expect(faults(keys)).toEqual([]);
    expect([walkOrder(protocolOf(keys)).join(""), ancestors(protocolOf(keys), "c").join("")]).toEqual(["absc", "abs"]);
  },
);

test("a score node declares the fields of its task, or of both", () => {
  const using = (task?: string): string[] =>
    faults({ ...chain({ ...score, task }, { prompt: "{{node:a.roc_auc}}" }), outputs: { error: "a.rmse" } });
  expect(using()).toEqual([]);
  expect(using("regression")).toEqual(['nodes.b.prompt: a has no field "roc_auc"; it declares rmse, mae, r2']);
  expect(using("classification")).toEqual([expect.stringContaining('outputs.error: a has no field "rmse"')]);
});

test.each<[object, string]>([
  [
    { ...script, type: "scirpt" },
    'type: must be one of agent, script, score, tool, protocol, person; did you mean "script"?',
  ],
  [{ ...script, type: 3 }, "type: must be one of agent, script, score"],
  [{ ...script, language: "js" }, "language: must be one of javascript, python"],
  [{ ...script, code: undefined }, "code: is required"],
  [{ ...script, code: " " }, "code: must not be empty"],
  [{ ...script, model: "openai/gpt-5" }, 'model: unknown key "model"'],
  [{ ...script, datasets: ["cohort", "visits"] }, "datasets: must have at most 1 item"],
  [{ ...script, timeoutSeconds: 841 }, "timeoutSeconds: must be at most 840"],
  [{ type: "score" }, "datasets: is required"],
  [{ ...score, datasets: [] }, "datasets: must list exactly one dataset"],
  [{ ...score, estimator: "forest" }, "estimator: must be linear, or { language, code }"],
  [{ ...score, estimator: { language: "r", code: "1" } }, "estimator.language: must be one of javascript, python"],
  [{ ...score, datasets: ["visits"] }, 'datasets.0: "visits" has no target to predict'],
  [{ ...score, datasets: ["whole"] }, 'datasets.0: "whole" has no test half to score on'],
  [{ ...agent, datasets: ["cohort", "cohort"] }, "datasets: must not list a dataset twice"],
  [{ ...agent, datasets: [..."abcdefghijk"] }, "datasets: must have at most 10 items"],
  [{ ...agent, datasets: ["sales"] }, 'datasets.0: unknown dataset "sales"; add it with `consort dataset add sales'],
  [{ ...agent, datasets: ["cohrot"] }, 'datasets.0: unknown dataset "cohrot"; did you mean "cohort"?'],
  [{ prompt: "Work.", stage: "dc" }, "stage: a has no dataset to take through this stage"],
  [{ prompt: "Work.", stage: "dc", dataset: ["cohort"] }, 'dataset: unknown key "dataset"'],
])("one slip in a node is one problem (%#)", (node, fault) => {
  expect(faults(chain(node, {}))).toEqual([expect.stringContaining(`nodes.a.${fault}`)]);
});

test.each([
  ["script", { ...script, language: "python" }],
  ["estimator", { ...score, estimator: { language: "python", code: "pass" } }],
])("a Python %s needs a pool of runners", (_, node) => {
  expect(faults(chain(node, {}))).toEqual([expect.stringContaining("runner: is required, as a is Python")]);
  expect(faults({ ...chain(node, {}), runner: { pool: "lab" } })).toEqual([]);
});

test("a faulty script's fields are still checked", () => {
  expect(faults(chain({ ...script, type: "scirpt" }, { prompt: "{{node:a.n}} {{node:a.m}}" }))).toEqual([
    expect.stringContaining("nodes.a.type"),
    'nodes.b.prompt: a has no field "m"; it declares n',
  ]);
});

test("an unsplit dataset can be scored only after an agent that could split it", () => {
  const datasets = ["whole"];
  expect(faults(chain({ ...agent, datasets }, script, { ...score, datasets }))).toEqual([]);
  expect(faults(chain(agent, { ...script, datasets }, { ...score, datasets }))).toHaveLength(1);
  expect(faults(chain({ ...score, datasets }, { ...agent, datasets }))).toHaveLength(1);
});

test("datasets draw a warning on a model that calls no tools", () => {
  expect(warnings(chain(agent), { callsTools: () => false })).toEqual([expect.stringContaining("its datasets")]);
});

const declared: Fields = {
  n: { type: "number", required: true },
  grade: { type: "string", enum: ["good"], required: false },
};

test("a script's result becomes exactly the declared fields", () => {
  expect(fieldValues(declared, { n: 0 })).toEqual({ ok: true, value: { n: 0, grade: null } });
});

test.each<[unknown, string]>([
  [[1], "the result must be an object of fields, not a list"],
  [{ n: null }, 'field "n" is required'],
  [{ n: "1" }, 'field "n" must be a number, not a string'],
  [{ n: Number.NaN }, 'field "n" cannot be NaN'],
  [{ n: 1, grade: "poor" }, 'field "grade" must be one of good'],
  [{ n: 1, grad: "good" }, 'field "grad" is not declared in output; did you mean "grade"?'],
])("the result %j is refused, naming what is at fault", (value, message) => {
  expect(fieldValues(declared, value)).toEqual({ ok: false, message });
});
