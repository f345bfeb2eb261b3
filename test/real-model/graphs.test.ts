import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { startLlamaServer } from "./lane/llama-server.ts";
import { expectSameCounts } from "./lane/scenarios.ts";
import { on, useRealModel } from "./lane/world.ts";

const { api, server } = useRealModel(startLlamaServer, { chat: { type: "openai-compatible" } });

const SPECIALISTS = { billing: "billing", technical: "technical", other: "general" };
const TICKETS = {
  billing: "Billing: I was charged twice for March.",
  technical: "Technical: the app crashes at login.",
  other: "Other: can we meet next week?",
};

/** An example as it is shipped, but for its model. Its first node needs room for its fields. */
async function example(name: string, first: string) {
  const protocol = { ...parse(await readFile(`examples/${name}/protocol.yaml`, "utf8")), ...on("chat") };
  protocol.nodes[first].settings = { maxTokens: 96, structured: true };
  return protocol;
}

test("the router calls only the specialist that the model chose, and its join reads that one", async ({ annotate }) => {
  const protocol = await example("support-router", "classify");
  const chosen = [];
  for (const ticket of Object.values(TICKETS)) {
    const tally = server().watch();
    const run = await api.run(protocol, { ticket });
    expect(run).toMatchObject({ status: "completed", error: null, scripted: false });

    const { queue } = (await api.node(run.id, "classify")).fields;
    for (const [value, id] of Object.entries(SPECIALISTS)) {
      const [status, modelCalls] = value === queue ? ["completed", 1] : ["skipped", 0];
      expect(run.nodes[id]).toMatchObject({ status, usage: { modelCalls } });
    }
    const [specialist, reply] = await Promise.all([SPECIALISTS[queue], "reply"].map((id) => api.node(run.id, id)));
    expect(specialist.output).toMatch(/\w/);
    expect(reply).toMatchObject({ prompt: expect.stringContaining(specialist.output.trim()), attempts: 1 });
    await expectSameCounts(run.usage, tally);
    chosen.push(queue);
  }
  await annotate(`For ${Object.keys(TICKETS).join(", ")}, the model chose ${chosen.join(", ")}`);
});

test("the map studies each topic that the model listed, and its reducer reads the notes in order", async ({
  annotate,
}) => {
  const tally = server().watch();
  const run = await api.run(await example("research-map", "plan"), { question: "Are cats or dogs better pets?" });
  expect(run).toMatchObject({ status: "completed", error: null, scripted: false });

  const { topics } = (await api.node(run.id, "plan")).fields;
  const turns = await api.list(`/v1/runs/${run.id}/nodes/study/turns`);
  expect(topics.length).toBeGreaterThan(1);
  expect(turns).toMatchObject(topics.map(() => ({ status: "completed", usage: { modelCalls: 1 } })));
  let unread = (await api.node(run.id, "report")).prompt;
  for (const { turn, item } of turns) {
    const { prompt, output } = await api.node(run.id, turn);
    expect([prompt, output]).toEqual([expect.stringContaining(topics[item]), expect.stringMatching(/\w/)]);
    expect(unread).toContain(output.trim());
    unread = unread.slice(unread.indexOf(output.trim()) + output.trim().length);
  }
  await expectSameCounts(run.usage, tally);
  await annotate(`The model listed ${JSON.stringify(topics)}`);
});
