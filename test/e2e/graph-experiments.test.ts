import { expect, test } from "vitest";
import { accept, COHORT, IMPUTE, SPLIT, transform, working } from "../support/data-team.ts";
import { addDataset } from "../support/datasets.ts";
import { fields, looped, mapped, router } from "../support/graphs.ts";
import { chain, numbered } from "../support/protocols.ts";
import { OUTAGE, sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();
const { define, design, put, sweep, results } = sweepsOf(api);

const running = (protocol: string, more: object = {}) => ({ nodes: { sub: { type: "protocol", protocol, ...more } } });
const factor = (path: string, levels: unknown) => ({ factors: { f: { bind: [path], levels } } });
const metricByLevel = async (name: string, metric: string) =>
  Object.fromEntries((await results(name)).map(({ levels, metrics }) => [Object.values(levels)[0], metrics[metric]]));

test("a factor chooses a child's protocol or revision, which the experiment keeps as it was when put", async () => {
  const name = await api.publish(chain(["first"]));
  await api.publish({ name, ...chain(["second"]) });
  const other = await api.publish(chain(["other"]));
  const byProtocol = await define(running(name), factor("nodes.sub.protocol", [name, other]));
  const byRevision = await define(running(name), factor("nodes.sub.revision", [1, 2]));
  for (const child of [name, other]) await api.ok("DELETE", `/v1/protocols/${child}`);

  await sweep(byProtocol);
  expect(callers().sort()).toEqual(["other", "second"]);
  await sweep(byRevision);
  expect(callers().slice(2).sort()).toEqual(["first", "second"]);
});

test("a change to a child that a level names makes only that level's results stale", async () => {
  const [usual, other] = [await api.publish(chain(["usual"])), await api.publish(chain(["other"]))];
  const levels = factor("nodes.sub.protocol", [usual, other]);
  const name = await define(running(usual), levels);
  await sweep(name);
  await api.publish({ name: other, ...chain(["changed"]) });
  await put(name, levels);
  await sweep(name);
  expect(callers().slice(2)).toEqual(["changed"]);
});

test("a level that names no published child, or reaches into one, is refused", async () => {
  const child = await api.publish(chain(["a"]));
  const name = await api.publish(running(child));
  await expect(put(name, factor("nodes.sub.protocol", ["absent"]))).rejects.toThrow("no protocol named");
  await expect(put(name, factor("nodes.sub.revision", [7]))).rejects.toThrow("has no revision 7");
  await expect(put(name, factor("children.model", ["fake/model"]))).rejects.toThrow("not change one");
});

test("a sweep refuses a model without a price under a child's own cap", async () => {
  const capped = await api.publish({ limits: { costUsd: 1 }, ...chain(["a"]) });
  const { nodes } = running(capped);
  const name = await define({ nodes: { ...nodes, b: {} }, edges: [["sub", "b"]] }, factor("model", ["fake/unpriced"]));
  await expect(sweep(name)).rejects.toThrow("fake/unpriced has no known price");
});

test("a metric without from reads whichever end gave the answer", async () => {
  const { reply: _, ...nodes } = router({
    billing: { when: { "classify.queue": "billing" }, output: { refund: "integer" } },
  }).nodes;
  const edges = ["billing", "technical"].map((end) => ["classify", end]);
  fake.respond = ({ prompt }) => fields({ queue: prompt.split("\n")[0], refund: 5 });
  const levels = factor("nodes.classify.prompt", ["billing", "other"]);
  const name = await define({ strategy: "pipeline", nodes, edges }, { ...levels, metrics: { refund: {} } });
  await sweep(name);
  expect(await metricByLevel(name, "refund")).toEqual({ billing: 5, other: null });
});

test("a factor bounds a loop, and a metric reads its last pass", async () => {
  const tester = { output: { passed: "boolean", pass: "integer" } };
  const { nodes, edges } = looped({ onExhausted: "accept" }, { coder: { prompt: "{{node:tester.pass|optional}}" } });
  fake.respond = ({ system, prompt }) =>
    system === "coder"
      ? `#${Number.parseInt(prompt, 10) || 0}`
      : fields({ passed: false, pass: Number(/#(\d)/.exec(prompt)?.[1]) + 1 });
  const name = await define(
    { nodes: { ...nodes, tester: { ...nodes.tester, ...tester } }, edges },
    { ...factor("nodes.tester.loop.max", [1, 3]), metrics: { passes: { from: "tester.pass" } } },
  );
  await sweep(name);
  expect(await metricByLevel(name, "passes")).toEqual({ 1: 1, 3: 3 });
});

test("an outage skips no item of a measured map, and the next sweep runs only what it lacks", async () => {
  fake.respond = ({ prompt }) => (prompt === "n1" ? OUTAGE : "Done.");
  const name = await define(mapped({ onItemFailure: "skip" }), { input: { items: numbered(3) } });
  expect(await sweep(name)).toMatchObject({ failed: 0, unfinished: 1 });
  fake.calls.length = 0;
  fake.respond = () => "Done.";
  await sweep(name);
  expect([callers(), (await design(name)).pending]).toEqual([["worker", "reducer"], 0]);
});

test("one experiment compares sequential, supervisor and peer by a measured score", async () => {
  await addDataset(api, "cohort", COHORT, SPLIT);
  const cleans = { datasets: ["cohort"], stage: "dc" };
  const { nodes } = chain(["lead", "helper"], { lead: { ...cleans, lead: true } });
  const strategies = ["sequential", "supervisor", "peer"];
  const name = await define(
    { nodes: { ...nodes, score: { type: "score", datasets: ["cohort"] } }, edges: [["lead", "helper", "score"]] },
    { ...factor("strategy", strategies), metrics: { roc_auc: {} } },
  );
  // Only a lead that has a peer to ask throws the signal away.
  fake.respond = (call) => {
    const sql = call.tools.includes("ask_helper") ? "SELECT _row, noise FROM input" : IMPUTE;
    return working({ lead: [transform(sql), accept()] })(call);
  };
  expect(await sweep(name)).toMatchObject({ finished: 3, failed: 0 });

  const { sequential, supervisor, peer } = await metricByLevel(name, "roc_auc");
  expect([sequential > 0.7, supervisor, peer !== null && peer < sequential]).toEqual([true, sequential, true]);
  expect((await api.get(`/v1/experiments/${name}/analysis`)).cells).toHaveLength(3);
});
