import { expect, test } from "vitest";
import { asking, peers, supervised } from "../support/protocols.ts";
import { trialOf } from "./trial.ts";

// An execution outlives a deploy. Here tasks return the cursors that the first release's did, and later tasks get them.

const REFUSED = { error: { status: 400, message: "Malformed" } };

/** Runs the protocol, with `asReleased` rewriting each task's result. */
async function runOf(protocol: object, respond, asReleased: (next, given) => object | undefined) {
  let rewritten = 0;
  const intercept = (invoke) => async (task, given) => {
    const next = await invoke(task, given);
    const released = task === "finish" ? undefined : asReleased(next, given);
    if (released) rewritten++;
    return released ?? next;
  };
  const { api, fake, submit } = await trialOf({ protocol, respond, width: 2 }, { intercept });
  const run = await api.wait(await submit());
  expect(rewritten).toBeGreaterThan(0);
  return { ...run, callers: fake.calls.map(({ system }) => system).sort() };
}

/** The brief's own task fanned out, and each worker ended as done or failed. */
const asReleasedSupervisor = (failing: string[]) => (next, given) => {
  if (given.turn === "boss:brief" && !given.fanOut) {
    return { ...given, steps: 701, outcome: "fan_out", fanOut: { workers: ["x", "y"], concurrency: 8, steps: 401 } };
  }
  const isWorker = ["x", "y"].includes(given.turn);
  return isWorker
    ? { ...next, turn: given.turn, outcome: failing.includes(given.turn) ? "failed" : "done" }
    : undefined;
};

test.each([
  [[], { status: "completed", callers: ["boss", "boss", "judge", "x", "y"] }],
  [["x"], { status: "completed", callers: ["boss", "boss", "judge", "x", "y"] }],
  [["x", "y"], { error: { code: "workers_failed", node: "x" }, callers: ["boss", "x", "y"] }],
])("a released supervisor's fan-out in which %j fail ends as it would have", async (failing: string[], expected) => {
  const respond = ({ system }) => (failing.includes(system) ? REFUSED : "Done.");
  expect(await runOf(supervised(["x", "y"], {}, "judge"), respond, asReleasedSupervisor(failing))).toMatchObject(
    expected,
  );
});

test("a released conversation that ends as peer_limit keeps its answer, and names the limit", async () => {
  const respond = ({ system, toolResults }) =>
    system === "a" && toolResults.length === 0 ? asking(["b", "One?"], ["b", "Two?"]) : "Done.";
  const outcomes = { work: "next", done: "peer_limit" };
  const protocol = { ...peers(["a", "b", "c"]), limits: { peerCalls: 1 } };
  expect(await runOf(protocol, respond, (next) => ({ ...next, outcome: outcomes[next.outcome] }))).toMatchObject({
    status: "limit_reached",
    error: { code: "peer_calls" },
    output: "Done.",
    callers: ["a", "a", "b"],
  });
});
