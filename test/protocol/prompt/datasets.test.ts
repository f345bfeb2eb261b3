import { expect, test } from "vitest";
import { assemble, sourcesOf } from "../../../lib/protocol/prompt/assemble.ts";
import { DATASET_TOOL_ARGUMENTS, type DatasetTool, datasetTools } from "../../../lib/protocol/prompt/dataset-tools.ts";
import { preview, previewSchema } from "../../../lib/protocol/prompt/preview.ts";
import { datasetCue, headMoved } from "../../../lib/protocol/prompt/wording.ts";
import { protocolOf, wired } from "../drafts.ts";
import { expectGolden, shownTool } from "./golden.ts";

const SPLIT = new Map([
  ["cohort", true],
  ["visits", false],
]);

const chain = protocolOf({
  nodes: {
    count: { type: "script", code: "function main() {}", output: { rows: "int" } },
    cleaner: { prompt: "Clean.", datasets: ["cohort"], stage: "dc", output: { notes: "string" } },
    score: { type: "score", datasets: ["cohort"], task: "regression" },
    writer: { prompt: "Report {{node:score.r2}}." },
  },
  edges: [["count", "cleaner", "score", "writer"]],
});

const team = protocolOf(
  wired("supervisor", "sabr", "sar sbr", {
    s: { datasets: ["cohort", "visits"] },
    a: { datasets: ["cohort", "secret"] },
    b: { datasets: ["visits"] },
    r: { datasets: ["visits"] },
  }),
);

test("the wording of the cue, the tools and a moved head does not change by accident", async () => {
  await expectGolden("dataset-cue", preview(chain, "cleaner", {}));
  await expectGolden("dataset-cue-without-stage", preview(team, "s", {}));
  await expectGolden("dataset-tools", datasetTools(chain, "cleaner", SPLIT).map(shownTool));
  await expectGolden("dataset-tools-of-supervisor", datasetTools(team, "s", SPLIT).map(shownTool));
  const moves = [
    { slot: "dataset:cohort", version: "v1_dc" },
    { slot: "dataset:visits", version: "v2_fte" },
  ];
  await expectGolden("head-moved", [headMoved(moves)]);
});

test.each([
  ["pipeline", "sa"],
  ["supervisor", "sar sbr"],
  ["peer", "sa sb"],
])("under %s, every turn of a node with datasets has the cue, just before the output format", (strategy, edges) => {
  const node = { prompt: "Work.", datasets: ["cohort"], output: { n: "int" } };
  const protocol = protocolOf(wired(strategy, "", edges, { s: node, a: node, b: node, r: node }));
  for (const id of "sabr") {
    const { prompt, final } = preview(protocol, id, {});
    for (const message of final ? [prompt, final.prompt] : [prompt]) {
      expect(message.split("\n\nEnd your reply")[0]?.split("\n\n").at(-1)).toBe(datasetCue(["cohort"]));
    }
  }
});

test("only an agent with datasets gets their tools, and only an unsplit one grants the split", () => {
  for (const id of ["count", "score", "writer"]) expect(datasetTools(chain, id, SPLIT)).toEqual([]);
  const all = Object.keys(DATASET_TOOL_ARGUMENTS);
  expect(preview(team, "b", {}, SPLIT).tools).toEqual(all);
  expect(preview(team, "a", {}, SPLIT).tools).toEqual(all.filter((name) => name !== "train_test_split"));
});

test("a supervisor and its reviewer are told of workers' slots only for datasets that they list", () => {
  const slots = (id: string): string[] => [
    ...new Set(JSON.stringify(datasetTools(team, id, SPLIT)).match(/agent:\w+:\w+/g)),
  ];
  expect([..."sra"].map(slots)).toEqual([["agent:a:cohort", "agent:b:visits"], ["agent:b:visits"], []]);
});

test("a stage is asked for only of a node that has none", () => {
  const required = (tools: DatasetTool[]): unknown =>
    tools.find(({ name }) => name === "transform")?.inputSchema.required;
  expect(required(datasetTools(chain, "cleaner", SPLIT))).toEqual(["sql"]);
  expect(required(datasetTools(team, "a", SPLIT))).toEqual(["stage", "sql"]);
});

test("arguments are strict, and a split holds out 30% by default", () => {
  expect(DATASET_TOOL_ARGUMENTS.train_test_split.parse({})).toEqual({ testSize: 0.3 });
  expect(DATASET_TOOL_ARGUMENTS.train_test_split.safeParse({ testSize: 1 }).success).toBe(false);
  expect(DATASET_TOOL_ARGUMENTS.query.safeParse({ sql: "SELECT 1", half: "test" }).success).toBe(false);
});

test("a later agent gets a score as an empty block and its fields, as the preview shows", () => {
  const outputs = new Map([["score", { text: "", fields: { r2: 0.5, mae: 1, rmse: 2 } }]]);
  const { prompt } = assemble(chain, "writer", { input: {}, outputs });
  expect(prompt).toBe(
    "Report 0.5.\n\n[score]\n<<<UPSTREAM_OUTPUT>>>\n\n<<</UPSTREAM_OUTPUT>>>\nStructured fields: rmse=2, mae=1, r2=0.5",
  );
  const filled = preview(chain, "writer", {})
    .prompt.replaceAll('<r2 of "score">', "0.5")
    .replace('<mae of "score">', "1")
    .replace('<rmse of "score">', "2");
  expect(filled).toBe(prompt);
});

test("a script or a score is sent no prompt, and draws on every ancestor", () => {
  expect(previewSchema.parse(preview(chain, "count", {}))).toMatchObject({ role: "script", system: null, prompt: "" });
  expect(preview(chain, "score", {})).toMatchObject({ role: "score", receives: ["cleaner"], sends: ["writer"] });
  expect(sourcesOf(chain, "score")).toEqual(["count", "cleaner"]);
});
