import fc from "fast-check";
import { expect, test } from "vitest";
import { withBlock } from "../support/protocols.ts";
import { CHILD, digitOf, graphArbitrary, interpret } from "../support/random-graphs.ts";
import { digest, reuseOf } from "../support/reuse.ts";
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

test("after a seeded random edit, reuse gives what a fresh run does, and sends only the requests that are new", async () => {
  const { rerun, said } = reuseOf(api);
  const edits = fc.constantFrom({ prompt: "Mended." }, { settings: { temperature: 1 } }, { label: "Named" }, {});
  const graphs = graphArbitrary(await api.publish(CHILD));
  const property = fc.asyncProperty(graphs, fc.nat(), edits, async ({ protocol, salt }, nth, edit) => {
    const { problems } = await api.ok("POST", "/v1/protocols/random/check", {
      name: "random",
      model: "fake/model",
      ...protocol,
    });
    const agents = Object.keys(protocol.nodes).filter((id) => !protocol.nodes[id].type);
    fc.pre(problems.length === 0 && agents.length > 0);
    const id = agents[nth % agents.length];
    const edited = { ...protocol, nodes: { ...protocol.nodes, [id]: { ...protocol.nodes[id], ...edit } } };
    fake.respond = (call) => withBlock(digest(call), { v: digitOf(digest(call), 1, salt) });
    async function observed(start: () => Promise<{ id: string }>) {
      fake.calls.length = 0;
      const run = await start();
      return { run, requests: fake.calls.map(digest), said: await said(run.id) };
    }

    const first = await observed(() => api.run(protocol, { items: [1, 2] }));
    const fresh = await observed(() => api.run(edited, { items: [1, 2] }));
    const second = await observed(() => rerun(first.run, edited));
    expect(second.said).toEqual(fresh.said);
    // A pass that the first run never reached may repeat a request of an earlier one.
    const looped = Object.values(protocol.nodes).some(({ loop }) => loop);
    const isNew = (request: string) => !first.requests.includes(request);
    expect(second.requests.filter((request) => !looped || isNew(request)).sort()).toEqual(
      fresh.requests.filter(isNew).sort(),
    );
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS / 2 });
});
