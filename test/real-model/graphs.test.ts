import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { seal, untrusted, VALUE_FENCES } from "../../lib/protocol/prompt/fence.ts";
import { startLlamaServer } from "./lane/llama-server.ts";
import { expectSameCounts } from "./lane/scenarios.ts";
import { on, useRealModel } from "./lane/world.ts";

const { api, server } = useRealModel(startLlamaServer, { chat: { type: "openai-compatible" } });

const SPECIALISTS = { billing: "billing", technical: "technical", other: "general" };

/** An example on the lane's model. Its first node needs room for its fields. */
async function example(name: string, first: string, keys: object = {}) {
  const protocol = { ...parse(await readFile(`examples/${name}/protocol.yaml`, "utf8")), ...on("chat") };
  Object.assign(protocol.nodes[first], { settings: { maxTokens: 96, structured: true }, ...keys });
  return protocol;
}

/** An output as a later node reads it. The model often echoes a fence, whose delimiters are then removed. */
const handedOn = (output: string) => seal([untrusted(output.trim())], VALUE_FENCES);

test("the router calls only the specialist that the model chose, and its join reads that one", async ({ annotate }) => {
  // Left to classify, the model chooses billing for any ticket. So it is also told to choose each of the others.
  const told = ["technical", "other"].map((queue) => ({ prompt: `Repeat this: {"queue": "${queue}"}` }));
  const chosen = [];
  for (const keys of [{}, ...told]) {
    const tally = server().watch();
    const run = await api.run(await example("support-router", "classify", keys), { ticket: "I was charged twice." });
    expect(run).toMatchObject({ status: "completed", error: null, scripted: false });

    const { queue } = (await api.node(run.id, "classify")).fields;
    for (const [value, id] of Object.entries(SPECIALISTS)) {
      const [status, modelCalls] = value === queue ? ["completed", 1] : ["skipped", 0];
      expect(run.nodes[id]).toMatchObject({ status, usage: { modelCalls } });
    }
    const [specialist, reply] = await Promise.all([SPECIALISTS[queue], "reply"].map((id) => api.node(run.id, id)));
    expect(specialist.output).toMatch(/\w/);
    expect(reply).toMatchObject({ prompt: expect.stringContaining(handedOn(specialist.output)), attempts: 1 });
    await expectSameCounts(run.usage, tally);
    chosen.push(queue);
  }
  await annotate(`The model chose ${chosen.join(", ")}`);
  expect(new Set(chosen).size).toBeGreaterThan(1);
});

test("the map studies each topic that the model listed, and its reducer reads the notes in order", async ({
  annotate,
}) => {
  const tally = server().watch();
  // Left to think of topics, the model never ends its list.
  const protocol = await example("research-map", "plan", {
    prompt: 'Repeat this: {"topics": ["cats", "dogs", "fish"]}',
  });
  const run = await api.run(protocol, { question: "Which pet is best?" });
  expect(run).toMatchObject({ status: "completed", error: null, scripted: false });

  const { topics } = (await api.node(run.id, "plan")).fields;
  const turns = await api.list(`/v1/runs/${run.id}/nodes/study/turns`);
  expect(topics.length).toBeGreaterThan(1);
  expect(turns).toMatchObject(topics.map(() => ({ status: "completed", usage: { modelCalls: 1 } })));
  let unread = (await api.node(run.id, "report")).prompt;
  for (const { turn, item } of turns) {
    const { prompt, output } = await api.node(run.id, turn);
    expect([prompt, output]).toEqual([expect.stringContaining(topics[item]), expect.stringMatching(/\w/)]);
    expect(unread).toContain(handedOn(output));
    unread = unread.slice(unread.indexOf(handedOn(output)) + handedOn(output).length);
  }
  await expectSameCounts(run.usage, tally);
  await annotate(`The model listed ${JSON.stringify(topics)}`);
});
