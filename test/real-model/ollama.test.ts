import { expect, test } from "vitest";
import { OLLAMA_CONTEXT, startOllama } from "./lane/ollama.ts";
import { formatScenarios, teamScenarios } from "./lane/scenarios.ts";
import { MODEL } from "./lane/toolchain.ts";
import { on, useRealModel } from "./lane/world.ts";

const world = useRealModel(startOllama, { chat: { type: "openai-compatible" } });
const { api } = world;

formatScenarios(world, "chat");
teamScenarios(world, "chat");

test.each([
  ["longer than the context gets a caveat that the server cut it", 4 * OLLAMA_CONTEXT, true],
  ["that fits gets no such caveat", 300, false],
])("a prompt %s", async (_, words, isCut) => {
  const run = await api.run({ ...on("chat"), nodes: { reader: { prompt: `${"apple ".repeat(words)}Which fruit?` } } });

  expect(run.status).toBe("completed");
  expect(run.usage.inputTokens < words).toBe(isCut);
  const { caveats } = await api.node(run.id, "reader");
  expect(caveats.filter((caveat) => caveat.includes("cut the prompt"))).toHaveLength(isCut ? 1 : 0);
});

test("connection test passes its plain and structured checks, with the server's count of tokens", async () => {
  const tally = world.server().watch();
  const results = [];
  for (const check of ["plain", "structured"]) {
    results.push(await api.ok("POST", "/v1/connections/chat/test", { model: MODEL, check }));
  }

  expect(results).toMatchObject([{ passed: true }, { passed: true }]);
  const inputTokens = results[0].usage.inputTokens + results[1].usage.inputTokens;
  await expect.poll(tally, { timeout: 30_000 }).toMatchObject({ calls: 2, inputTokens });
});
