import { expect, test } from "vitest";
import { calling, finish } from "../support/backlogs.ts";
import { fields } from "../support/graphs.ts";
import { asking, chain, numbered, peers, supervised } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();

const TOPIC = { inputs: { topic: "string" } };
const ABOUT = { prompt: "{{input.topic}}" };
const running = (protocol: string, more: object = {}) => ({ type: "protocol", protocol, ...more });
const overItems = (child: string, more: object = {}) => ({
  inputs: { items: "array" },
  nodes: { sub: running(child, { each: "input.items", input: { topic: "{{item}}" }, ...more }) },
});

test("a child gets typed input, gives its answer and fields, and stays as it was when the parent was published", async () => {
  const inner = { prompt: "Count {{input.count}} {{input.note}}", output: { total: "integer" } };
  const inputs = { count: "integer", note: { type: "string", default: "usual" } };
  const child = await api.publish({ inputs, ...chain(["inner"], { inner }) });
  const { nodes, edges } = chain(["first", "sub", "last"], {
    first: { output: { n: "integer" } },
    last: { prompt: "Got {{node:sub.total}}" },
  });
  const parent = await api.publish({
    nodes: { ...nodes, sub: running(child, { input: { count: "{{node:first.n}}" } }) },
    edges,
  });
  await api.publish({ name: child, ...chain(["changed"]) });
  await api.ok("DELETE", `/v1/protocols/${child}`);

  fake.respond = ({ system }) => ({ first: fields({ n: 3 }), inner: fields({ total: 7 }) })[system] ?? "Done.";
  const run = await api.wait((await api.ok("POST", "/v1/runs", { protocol: parent })).id);
  expect(fake.calls.slice(1).map(({ prompt }) => prompt.split("\n")[0])).toEqual(["Count 3 usual", "Got 7"]);
  expect(run).toMatchObject({
    status: "completed",
    usage: { modelCalls: 3 },
    nodes: { sub: { usage: { modelCalls: 1 } } },
  });
  const { protocol } = await api.get(`/v1/protocols/${parent}/revisions/1`);
  expect([protocol.nodes.sub.revision, protocol.children]).toEqual([1, undefined]);
});

test("items may each run a supervisor's team, or peers with a conversation of their own", async () => {
  const team = await api.publish({ ...TOPIC, ...supervised(["x", "y"], { boss: ABOUT }) });
  fake.respond = ({ system, prompt }) => `${system} on ${prompt.slice(0, 2)}`;
  expect((await api.run(overItems(team), { items: numbered(3) })).output).toBe(
    "boss on n0\n\nboss on n1\n\nboss on n2",
  );
  expect(fake.calls).toHaveLength(12);

  const pair = await api.publish({ ...TOPIC, limits: { peerCalls: 1 }, ...peers(["lead", "peer"], { lead: ABOUT }) });
  fake.respond = ({ system, prompt, toolResults }) => {
    if (system === "peer") return `heard ${prompt.match(/n\d/g).join("")}`;
    return toolResults.length === 0 ? asking(["peer", prompt.slice(0, 2)]) : /heard \w+/.exec(toolResults[0].text)[0];
  };
  expect((await api.run(overItems(pair), { items: numbered(2) })).output).toBe("heard n0n0\n\nheard n1n1");
});

test("a child's failure names its node, and a resume runs only that", async () => {
  const child = await api.publish({ ...TOPIC, ...chain(["a", "b"], { a: ABOUT, b: ABOUT }) });
  fake.respond = ({ system, prompt }) =>
    system === "b" && prompt.startsWith("n1") ? { error: { status: 400, message: "Malformed" } } : "Done.";
  const run = await api.run(overItems(child), { items: numbered(3) });
  expect(run.error).toMatchObject({
    node: "sub",
    message: expect.stringContaining(`Item 1 failed: In ${child}, b failed: `),
  });
  fake.calls.length = 0;
  fake.respond = () => "Done.";
  expect([(await api.resume(run.id)).status, callers()]).toEqual(["completed", ["b"]]);
});

test("a worker that failed in a child that still answered is among the parent's failures", async () => {
  const team = await api.publish({ ...TOPIC, ...supervised(["x", "y"]) });
  fake.respond = ({ system }) => (system === "x" ? { error: { status: 400, message: "Malformed" } } : "Done.");
  expect(await api.run(overItems(team), { items: ["one"] })).toMatchObject({
    status: "completed",
    failedNodes: ["sub"],
  });
});

test("input that doesn't fit the child fails the node before any call", async () => {
  const child = await api.publish({ ...TOPIC, ...chain(["a"]) });
  const { error } = await api.run(overItems(child), { items: [5] });
  expect([error.code, fake.calls.length]).toEqual(["invalid_input", 0]);
  expect(error.message).toContain("input.topic must be a string");
});

const COSTLY = { text: "Done.", usage: { input: 10, output: 1000 } };
const CALL_USD = 0.00201;

test("the parent's cap holds across a map of child runs", async () => {
  const child = await api.publish({ ...TOPIC, settings: { maxTokens: 1000 }, ...chain(["a", "b"]) });
  fake.respond = () => COSTLY;
  const run = await api.run({ ...overItems(child), limits: { costUsd: 0.02 } }, { items: numbered(12) });
  expect(run).toMatchObject({ status: "limit_reached", error: { code: "cost_cap", node: "sub" } });
  expect(fake.calls.length).toBeGreaterThanOrEqual(8);
  expect(fake.calls.length * CALL_USD).toBeLessThanOrEqual(0.02);
});

test("each child run also keeps its own cap", async () => {
  const capped = (ids: string[]) =>
    api.publish({ ...TOPIC, settings: { maxTokens: 1000 }, limits: { costUsd: 0.005 }, ...chain(ids) });
  fake.respond = () => COSTLY;
  expect((await api.run(overItems(await capped(["a", "b"])), { items: numbered(3) })).status).toBe("completed");
  const child = await capped(["a", "b", "c"]);
  expect((await api.run(overItems(child), { items: ["one"] })).error.message).toContain(`limits.costUsd of ${child}`);
});

test("cancelling the parent stops every child", async () => {
  const child = await api.publish({ ...TOPIC, ...chain(["a", "b"]) });
  fake.respond = () => ({ hang: true });
  const id = await api.start(overItems(child, { concurrency: 4 }), { items: numbered(12) });
  await expect.poll(() => fake.calls.length).toBe(4);
  await api.cancel(id);
  await expect.poll(() => fake.calls.map(({ aborted }) => aborted)).toEqual([true, true, true, true]);
  expect((await api.get(`/v1/runs/${id}`)).nodes.sub.status).toBe("cancelled");
});

test("a child's park is its parent's", async () => {
  const child = await api.publish({ ...TOPIC, ...chain(["a"], { a: { mayPark: true } }) });
  fake.respond = () => calling(finish("awaiting_operator", { actions: ["Sign it"] }));
  const run = await api.run(overItems(child), { items: numbered(2) });
  expect([run.status, run.parks.length]).toEqual(["awaiting_operator", 2]);
  for (const id of run.parks) await api.ok("POST", `/v1/parks/${id}/confirm`, { actions: [0] });
  expect((await api.get(`/v1/runs/${run.id}`)).status).toBe("completed");
});

test("child runs go five deep, and a sixth level or a cycle is refused at its line", async () => {
  const refusal = async (name: string, child: string) => {
    const protocol = `name: ${name}\nnodes:\n  sub:\n    type: protocol\n    protocol: ${child}\n`;
    return (await api.send("POST", `/v1/protocols/${name}/revisions`, { protocol })).body.errors;
  };
  await api.publish({ name: "level0", ...chain(["a"]) });
  for (let level = 1; level <= 5; level++)
    await api.publish({ name: `level${level}`, nodes: { sub: running(`level${level - 1}`) } });
  expect((await api.wait((await api.ok("POST", "/v1/runs", { protocol: "level5" })).id)).output).toBe("a says so");

  const at = (text: string) => [{ path: "nodes.sub.protocol", line: 5, message: expect.stringContaining(text) }];
  expect(await refusal("level6", "level5")).toMatchObject(at("at most 5 deep"));
  expect(await refusal("level0", "level2")).toMatchObject(at("makes a cycle"));
  expect(await refusal("level0", "level0")).toMatchObject(at("cannot run itself"));
  expect(await refusal("level0", "absent")).toMatchObject(at('no protocol named "absent"'));
});
