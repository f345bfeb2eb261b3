import { expect, test } from "vitest";
import { stagePlan, writableStages } from "../../lib/protocol/stages.ts";
import { faults, protocolOf, warnings } from "./drafts.ts";

/** A chain whose nodes write these stages of one dataset. They are declared last first. */
function chain(...stages: string[]): Record<string, unknown> {
  const nodes = stages.map((stage, n) => [`n${n}`, { prompt: "Work.", datasets: ["cohort"], stage }] as const);
  return { nodes: Object.fromEntries(nodes.toReversed()), edges: nodes.length > 1 ? [nodes.map(([id]) => id)] : [] };
}

function names(keys: Record<string, unknown>): string[] {
  return stagePlan(protocolOf(keys)).map(({ name }) => name);
}

test("where no node names a stage, the plan is the preset", () => {
  expect(stagePlan(protocolOf({ nodes: {} }))).toMatchObject([
    { name: "v1_dc", fixedInput: false, gate: { missing: "none" } },
    { name: "v2_fte", fixedInput: false },
    { name: "v3_fs", fixedInput: true, gate: { columns: "subset_of_input" } },
  ]);
});

test("a derived plan follows the walk, has each stage once, and keeps the preset's rules", () => {
  expect(stagePlan(protocolOf(chain("dc", "dc", "own", "fs")))).toEqual([
    { id: "dc", label: "Data cleaning", name: "v1_dc", fixedInput: false, gate: { missing: "none" } },
    { id: "own", label: "own", name: "v2_own", fixedInput: false, gate: {} },
    { id: "fs", label: "Feature selection", name: "v3_fs", fixedInput: true, gate: { columns: "subset_of_input" } },
  ]);
  expect(names(chain("dc", "fs"))).toEqual(["v1_dc", "v2_fs"]);
});

test("a declared plan wins over the nodes and over the preset's rules", () => {
  expect(names({ ...chain("fs"), stages: "tabular_ml" })).toEqual(["v1_dc", "v2_fte", "v3_fs"]);
  expect(stagePlan(protocolOf({ ...chain("dc"), stages: [{ id: "dc" }] }))).toEqual([
    { id: "dc", label: "dc", name: "v1_dc", fixedInput: false, gate: {} },
  ]);
});

test("a node with a stage may write only that one", () => {
  const protocol = protocolOf({ stages: "tabular_ml", nodes: { a: { stage: "fte" }, b: {} } });
  expect(writableStages(protocol, "a").map(({ name }) => name)).toEqual(["v2_fte"]);
  expect(writableStages(protocol, "b")).toHaveLength(3);
});

test.each<[unknown, string]>([
  ["tabular", "stages: must be tabular_ml, or a list of stages"],
  [[], "stages: must not be empty"],
  [Array.from({ length: 21 }, (_, n) => ({ id: `s${n}` })), "stages: must have at most 20 items"],
  [[{ id: "own" }, { id: "own" }], 'stages.1.id: an earlier stage has the id "own"'],
  [[{ id: "raw" }], 'stages.0.id: "raw" and "split" name the versions before'],
  [[{ id: "split" }], 'stages.0.id: "raw" and "split" name the versions before'],
  [[{ id: "own", gate: { mising: "none" } }], 'stages.0.gate.mising: unknown key "mising"; did you mean "missing"?'],
  [[{ id: "own", gate: { missing: "no" } }], "stages.0.gate.missing: must be none"],
  [[{ id: "own", gate: { columns: "subset" } }], "stages.0.gate.columns: must be one of subset_of_input, non_inc"],
  [[{ id: "owl" }], 'nodes.n0.stage: the plan has no stage "own"; did you mean "owl"?'],
  ["tabular_ml", 'nodes.n0.stage: the plan has no stage "own"; the known stages are dc, fte, fs'],
])("a slip in a plan is one problem, never a missing check (%#)", (stages, fault) => {
  expect(faults({ ...chain("own"), stages })).toEqual([expect.stringContaining(fault)]);
});

test("a derived plan is bounded like a declared one", () => {
  const stages = Array.from({ length: 21 }, (_, n) => `s${n}`);
  expect(faults(chain(...stages.slice(1)))).toEqual([]);
  expect(faults(chain(...stages))).toEqual(["nodes: name 21 stages, and a plan may have at most 20"]);
});

test("a stage written after a later one of the same dataset draws a warning", () => {
  expect(warnings({ ...chain("fs", "dc"), stages: "tabular_ml" })).toEqual([
    expect.stringContaining("nodes.n1.stage: n1 runs after n0, whose stage comes later"),
  ]);
  expect(warnings({ ...chain("dc", "dc", "fs"), stages: "tabular_ml" })).toEqual([]);
  const nodes = { a: { datasets: ["cohort"], stage: "fs" }, b: { datasets: ["visits"], stage: "dc" } };
  expect(warnings({ nodes, edges: [["a", "b"]], stages: "tabular_ml" })).toEqual([]);
});
