import { expect, test } from "vitest";
import { addDataset } from "../support/datasets.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { startLlamaServer } from "./lane/llama-server.ts";
import { on, useRealModel } from "./lane/world.ts";

const { api } = useRealModel(startLlamaServer, { chat: { type: "openai-compatible" } });
const { put, sweep, results } = sweepsOf(api);

const CASES = Array.from({ length: 40 }, (_, at) => `c${at},${101 + 7 * at}`);

const team = (opening: string) => ({
  name: "copying",
  ...on("chat", { maxTokens: 16 }),
  inputs: { n: "integer" },
  nodes: { say: { prompt: opening }, end: { prompt: "Repeat this sentence:" } },
  edges: [["say", "end"]],
});

const DESIGN = {
  factors: { budget: { levels: [16, 2], bind: ["nodes.end.settings.maxTokens"] } },
  cases: { dataset: "numbers", id: "id" },
  metrics: { Kept: { contains: { column: "n" } } },
  share: true,
  stop: { margin: 0.05 },
};

test("an experiment shares its first node and stops early, and a baseline then catches a prompt that lost its input", async ({
  annotate,
}) => {
  await addDataset(api, "numbers", ["id,n", ...CASES].join("\n"));
  await put(await api.publish(team("Repeat this sentence: The number is {{input.n}}.")), DESIGN);
  const first = await sweep("copying", { concurrency: 2 });
  const { cells, effects } = await api.get("/v1/experiments/copying/analysis");
  await annotate(JSON.stringify({ first, means: cells.map(({ mean }) => mean), effect: effects[0] }));
  expect([first.failed, first.saved.calls, effects[0].pHolm < 0.05]).toEqual([0, first.stoppedEarly.runs / 2, true]);
  const runs = await api.list(`/v1/runs?tag=sweep:${first.id}`);
  expect(runs.reduce((sum, { usage }) => sum + usage.modelCalls, 0)).toBe(1.5 * first.stoppedEarly.runs);

  await sweep("copying", { stop: false, cells: ["budget_16"], concurrency: 2 });
  const roomy = (await results("copying")).filter(({ cell }) => cell === "budget_16");
  const baseline = {
    metric: "Kept",
    cells: [{ cell: "budget_16", values: roomy.map((result) => [result.case, result.metrics.Kept]) }],
  };
  await put(await api.publish(team("Repeat this sentence: The number is large.")), DESIGN);
  const second = await sweep("copying", { baseline, concurrency: 2 });
  const comparison = await api.ok("POST", "/v1/experiments/copying/comparison", { baseline, margin: 0.05 });
  const { worse: _worse, better: _better, ...figures } = comparison.cells[0];
  await annotate(JSON.stringify({ second, figures }));
  expect([comparison.verdict, second.stoppedEarly.runs < 80]).toEqual(["worse", true]);
});
