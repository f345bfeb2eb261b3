import { expect, test } from "vitest";
import { useWorld } from "../support/world.ts";

const { api } = useWorld();

const protocolOf = (name: string, more = {}) => ({
  name,
  model: "fake/model",
  nodes: { a: { prompt: "Go" } },
  ...more,
});
const varying = (bind: string, ...levels: unknown[]) => ({ factors: { f: { levels, bind: [bind] } } });
const check = (name: string, design: object, protocol?: object) =>
  api.ok("POST", `/v1/experiments/${name}/check`, { experiment: { protocol: name, ...design }, protocol });
const pathsOf = (faults: { path: string }[]) => faults.map(({ path }) => path);

test.each([
  ["key", { factorz: 3 }],
  ["name", { name: "other" }],
  ["bind", varying("nodes.b.prompt", "x", "y")],
  ["level", varying("model", "fake/model", "none/model")],
  ["metric", { metrics: { Score: { from: "a.score" } } }],
  ["judge", { metrics: { Clear: { judge: { model: "none/model", rubric: "Clear?" } } } }],
  ["input", { input: { topic: "owls" } }],
  ["dataset", { cases: { dataset: "none" } }],
])("a check finds a bad %s as a put does, whether or not the protocol is published", async (name, design) => {
  const unpublished = await check(name, design, protocolOf(name));
  await api.publish(protocolOf(name));
  const { errors } = (await api.send("PUT", `/v1/experiments/${name}`, { protocol: name, ...design })).body;
  const problems = errors.map(({ path, message }) => ({ path: `experiment.${path}`, message }));
  expect([unpublished.problems, (await check(name, design)).problems]).toEqual([problems, problems]);
});

test("a check stores nothing, and reports a fault of the protocol once", async () => {
  const design = varying("nodes.a.prompt", "x", "y");
  expect(await check("kept-out", design, protocolOf("kept-out"))).toEqual({ problems: [], warnings: [] });
  const broken = await check("kept-out", design, protocolOf("kept-out", { edges: [["a", "b"]] }));
  expect(pathsOf(broken.problems)).toEqual(["protocol.edges.0.1"]);
  for (const kind of ["protocols", "experiments"])
    expect((await api.send("GET", `/v1/${kind}/kept-out`)).status).toBe(404);
});

test("a change that a lock would refuse is a problem, and more replicates are not", async () => {
  const protocol = protocolOf("locked");
  await api.ok("PUT", "/v1/experiments/locked", { protocol: await api.publish(protocol), locked: true });
  expect((await check("locked", { locked: true, replicates: 5 }, protocol)).problems).toEqual([]);
  const changed = await check("locked", { locked: true }, { ...protocol, model: "fake/other" });
  expect(changed.problems).toEqual([{ path: "experiment", message: expect.stringContaining("is locked") }]);
});

test("a cap on a model with no price is a warning for a protocol, and a problem for its experiment", async () => {
  const protocol = protocolOf("capped", { model: "fake/unpriced", limits: { costUsd: 1 } });
  const message = expect.stringContaining("fake/unpriced has no known price");
  const alone = await api.ok("POST", "/v1/protocols/capped/check", protocol);
  expect(alone).toEqual({
    mostModelCalls: 1,
    problems: [],
    warnings: [{ path: "model", message, line: 1, column: expect.any(Number) }],
  });
  expect((await check("capped", {}, protocol)).problems).toEqual([{ path: "experiment", message }]);
});
