import { expect, test } from "vitest";
import { MAX_STEPS } from "../../lib/engine/strategy/cursor.ts";
import { latch } from "../support/latch.ts";
import { openPool, pythonProtocol } from "../support/pool.ts";
import { asking, chain, numbered, peers } from "../support/protocols.ts";
import { trialOf } from "./trial.ts";

/** Leaves each worker two steps, as if it were one of very many. */
const crowded = (invoke) => async (task, cursor) => {
  const next = await invoke(task, cursor);
  return next?.fanOut ? { ...next, fanOut: { ...next.fanOut, steps: MAX_STEPS - 2 } } : next;
};

/** Runs the child once for each of two topics. */
function mapOf(child: object, keys: object = {}) {
  const sub = { type: "protocol", protocol: "child", each: "input.topics", input: { topic: "{{item}}" }, ...keys };
  return {
    protocol: { inputs: { topics: { type: "array", default: numbered(2) } }, nodes: { sub } },
    children: [{ name: "child", inputs: { topic: "string" }, ...child }],
    width: 2,
  };
}

test("with concurrency: 1 an item ends before the next begins, however many steps it takes", async () => {
  const about = { prompt: "{{input.topic}}" };
  const scenario = mapOf(chain(["a", "b"], { a: about, b: about }), { concurrency: 1 });
  const { api, fake, submit } = await trialOf({ ...scenario, respond: () => "Done." }, { intercept: crowded });
  await api.wait(await submit());
  expect(fake.calls.map(({ prompt }) => prompt.slice(0, 2))).toEqual(["n0", "n0", "n1", "n1"]);
});

test("items whose peers' questions nest deeper than a worker has steps still finish", async () => {
  const scenario = mapOf({ ...peers(["a", "b", "c", "d"]), limits: { peerDepth: 3 } });
  const next = { a: "b", b: "c", c: "d" };
  const respond = ({ system, toolResults }) =>
    next[system] && toolResults.length === 0 ? asking([next[system], "Well?"]) : "Done.";
  const { api, fake, submit } = await trialOf({ ...scenario, respond }, { intercept: crowded });
  expect([(await api.wait(await submit())).status, fake.calls.length]).toEqual(["completed", 14]);
});

test("a runner's report for one branch aborts no other's call in flight", async () => {
  const [scriptEnded, epochs] = [latch(), new Set()];
  const respond = () => scriptEnded.opened.then(() => "Done.");
  const intercept = (invoke) => (task, cursor) => {
    epochs.add(cursor.epoch);
    return invoke(task, cursor);
  };
  const { runner, nodes } = pythonProtocol("lab");
  const protocol = {
    strategy: "pipeline",
    pipeline: { maxConcurrency: 2 },
    runner,
    nodes: { ...nodes, ...chain(["slow", "join"]).nodes },
    edges: ["s", "slow"].map((branch) => [branch, "join"]),
  };
  const { api, fake, submit } = await trialOf({ protocol, respond, width: 1 }, { intercept });
  const worker = (await openPool(api, "lab")).runner();
  const id = await submit();
  await expect.poll(() => fake.calls.length).toBe(1);

  await worker.work();
  await expect.poll(async () => (await api.get(`/v1/runs/${id}`)).nodes.s.status).toBe("completed");
  expect([...epochs]).toEqual([1]);
  scriptEnded.open();
  expect([(await api.wait(id)).status, fake.calls.map(({ system }) => system)]).toEqual([
    "completed",
    ["slow", "join"],
  ]);
});
