import { expect, test } from "vitest";
import { startLlamaServer } from "./lane/llama-server.ts";
import { on, useRealModel } from "./lane/world.ts";

const { api } = useRealModel(startLlamaServer, { chat: { type: "openai-compatible" } });

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const CASES = Array.from({ length: 40 }, (_, index) => index + 2);

test("a required enum field is valid in 40 cases of 40, whatever the model writes first", async ({ annotate }) => {
  const protocol = await api.publish({
    ...on("chat", { maxTokens: 32 }),
    inputs: { days: "integer" },
    nodes: {
      judge: {
        prompt: "Today is Monday. Which day is it in {{input.days}} days?",
        output: { day: { type: "string", enum: DAYS, required: true } },
      },
    },
  });
  const runs = [];
  for (const days of CASES) {
    runs.push(await api.wait((await api.ok("POST", "/v1/runs", { protocol, input: { days } })).id));
  }

  const valid = runs.filter((run) => DAYS.includes(run.fields?.day));
  const right = CASES.filter((days, index) => runs[index].fields?.day === DAYS[days % 7]);
  const atOnce = valid.filter((run) => run.usage.modelCalls === 1);
  await annotate(`${valid.length} valid, ${atOnce.length} of them at the first call; ${right.length} right`);
  expect(runs.flatMap((run) => run.error ?? [])).toEqual([]);
  expect(valid).toHaveLength(40);
});
