import { expect, test } from "vitest";
import { statusesOf } from "../support/api.ts";
import { fields, looped, QUEUE, router } from "../support/graphs.ts";
import { latch } from "../support/latch.ts";
import { CRITIC, chain, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();

const REFUSED = { error: { status: 400, message: "Malformed" } };
const promptsOf = (system: string) => fake.calls.filter((call) => call.system === system).map(({ prompt }) => prompt);

function classifyAs(queue: string) {
  fake.respond = ({ system }) => (system === "classify" ? fields({ queue }) : `${system} says so`);
}

test.each([
  ["billing", "billing", "technical"],
  ["other", "technical", "billing"],
])("a ticket of the kind %s goes to %s alone, and the join runs once on that", async (queue, chosen, other) => {
  classifyAs(queue);
  const run = await api.run(router());
  expect(run).toMatchObject({
    status: "completed",
    output: "reply says so",
    nodes: { [other]: { status: "skipped" } },
  });
  expect(callers()).toEqual(["classify", chosen, "reply"]);
  expect(promptsOf("reply")[0]).toContain(`${chosen} says so`);
  expect(promptsOf("reply")[0]).not.toContain(`[${other}]`);
});

test("the last declared end that ran gives the answer, and a run with none fails", async () => {
  const { nodes } = chain(["classify", "billing", "after", "technical"], {
    classify: { output: QUEUE },
    billing: { when: { "classify.queue": "billing" } },
    technical: { when: { "classify.queue": "technical" } },
  });
  const protocol = {
    strategy: "pipeline",
    nodes,
    edges: [
      ["classify", "billing", "after"],
      ["classify", "technical"],
    ],
  };
  classifyAs("billing");
  expect((await api.run(protocol)).output).toBe("after says so");
  classifyAs("other");
  const run = await api.run(protocol);
  expect(run).toMatchObject({ status: "failed", error: { code: "no_answer" }, output: null });
  expect(statusesOf(run)).toEqual({
    classify: "completed",
    billing: "skipped",
    after: "skipped",
    technical: "skipped",
  });
});

test("a chain passes over skipped nodes, hands on the last output, and inserts nothing for an optional reference", async () => {
  const never = { when: { "input.urgent": true } };
  const last = { prompt: "[{{node:b|optional}}] {{previous|raw}}" };
  const run = await api.run(
    { inputs: { urgent: "boolean" }, ...chain(["a", "b", "c", "d", "e"], { b: never, c: never, d: last, e: never }) },
    { urgent: false },
  );
  expect([run.output, promptsOf("d"), (await api.node(run.id, "d")).unresolved]).toEqual([
    "d says so",
    ["[] a says so"],
    [],
  ]);
});

function passingAt(pass: number) {
  fake.respond = ({ system }) => {
    const count = promptsOf(system).length;
    if (system === "critic") return verdict(true);
    return system === "tester" ? fields({ passed: count >= pass }) : `${system} ${count}`;
  };
}

test("a loop hands its last node's output back, and later nodes see the last pass", async () => {
  passingAt(3);
  const coder = { prompt: "Mend [{{node:coder|raw|optional}}].", critic: CRITIC };
  const run = await api.run(looped({}, { coder, ship: { prompt: "Ship {{node:coder|raw}}." } }));
  expect(callers()).toEqual([...Array(3).fill(["coder", "critic", "tester"]).flat(), "ship"]);
  expect(promptsOf("coder")[0]).toBe("Mend [].");
  expect(promptsOf("coder")[2]).toMatch(/^Mend \[coder 2\]\.\s+\[tester\].*passed=false$/s);
  expect(promptsOf("ship")[0]).toMatch(/^Ship coder 3\..*passed=true$/s);
  expect(run.nodes.coder).toMatchObject({ status: "completed", passes: 3, usage: { modelCalls: 6 } });
});

test("a loop that runs out of passes fails, and a resume buys no more; with accept the run goes on", async () => {
  passingAt(99);
  const run = await api.run(looped({ max: 2 }));
  expect(run).toMatchObject({
    error: { code: "loop_exhausted", node: "tester" },
    nodes: { tester: { status: "failed" } },
  });
  expect([(await api.resume(run.id)).error.code, fake.calls.length]).toEqual(["loop_exhausted", 4]);
  expect((await api.run(looped({ max: 2, onExhausted: "accept" }))).output).toBe("ship 1");
});

test("a resume goes on in the pass that failed", async () => {
  passingAt(3);
  const usual = fake.respond;
  fake.respond = (call) => (fake.calls.length === 3 ? REFUSED : usual(call));
  const run = await api.run(looped());
  expect(run).toMatchObject({ status: "failed", error: { node: "coder" } });
  expect((await api.resume(run.id)).status).toBe("completed");
  expect(callers()).toEqual(["coder", "tester", "coder", "coder", "tester", "coder", "tester", "ship"]);
});

const diamond = (maxConcurrency: number) => ({
  strategy: "pipeline",
  pipeline: { maxConcurrency },
  nodes: chain(["top", "slow", "quick", "then", "third", "join"]).nodes,
  edges: [
    ["top", "slow", "join"],
    ["top", "quick", "then", "join"],
    ["top", "third", "join"],
  ],
});

test("a pipeline runs ready nodes at once, and a slow branch holds up no other", async () => {
  const held = latch();
  fake.respond = ({ system }) => (system === "slow" ? held.opened.then(() => "late") : "soon");
  const id = await api.start(diamond(2));
  await expect.poll(() => callers().sort()).toEqual(["quick", "slow", "then", "third", "top"]);
  held.open();
  expect((await api.wait(id)).status).toBe("completed");
  expect(callers().slice(5)).toEqual(["join"]);
});

test("a branch that fails or pauses further on stops the run with its own cause, and is all that a resume runs", async () => {
  for (const [status, error] of [
    ["failed", REFUSED],
    ["paused", { error: { status: 401, message: "Wrong key" } }],
  ]) {
    fake.respond = ({ system }) => (system === "then" ? error : "fine");
    const run = await api.run(diamond(3));
    expect(run).toMatchObject({
      status,
      error: { node: "then", message: expect.stringContaining(error.error.message) },
    });
    fake.calls.length = 0;
    fake.respond = () => "fine";
    expect([(await api.resume(run.id)).status, callers()]).toEqual(["completed", ["then", "join"]]);
  }
});
