import fc from "fast-check";
import { expect, test } from "vitest";
import { withBlock } from "../support/protocols.ts";
import { CHILD, digitOf, graphArbitrary, interpret } from "../support/random-graphs.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();

const SEED = Number(process.env.GRAPH_SEED ?? 18);
const RUNS = Number(process.env.GRAPH_RUNS ?? 40);

test("seeded random graphs run the same nodes as a simple interpreter, within the bound that check gives", async () => {
  const property = fc.asyncProperty(graphArbitrary(await api.publish(CHILD)), async (graph) => {
    const protocol = { name: "random", model: "fake/model", ...graph.protocol };
    const { problems, mostModelCalls } = await api.ok("POST", "/v1/protocols/random/check", protocol);
    for (const { message } of problems) expect(message).toMatch(/cross|one last node|nest at most/);
    fc.pre(problems.length === 0);

    const calls = {};
    fake.respond = ({ system: id }) => {
      calls[id] = (calls[id] ?? 0) + 1;
      return withBlock(id, { v: digitOf(id, calls[id], graph.salt) });
    };
    const run = await api.run(protocol, { items: [1, 2] });
    const expected = interpret(graph, 2);
    expect({ calls, answerer: run.output?.slice(0, 2) }).toEqual(expected);
    expect(run.error?.code).toBe(expected.answerer ? undefined : "no_answer");
    expect(run.usage.modelCalls).toBeLessThanOrEqual(mostModelCalls);
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS });
});
