import { expect, test, vi } from "vitest";
import { elapse } from "../support/clock.ts";
import { latch } from "../support/latch.ts";
import { chain } from "../support/protocols.ts";
import { refundOnce } from "../support/requests.ts";
import { PRICES } from "../support/world.ts";
import { openTrial, trialOf } from "./trial.ts";
import { aroundEveryCall, crashAt, noteWrites, pointNamer } from "./writes.ts";

// Two messages on a thread. The first needs an approval, so the second waits behind it.

const PROTOCOL = {
  name: "desk",
  inputs: { text: "string" },
  ...chain(["a"], { a: { prompt: "{{input.text}}", history: true, tools: ["box/refund"], approve: ["box/refund"] } }),
};
const SCENARIO = {
  protocol: PROTOCOL,
  tools: { refund: { idempotent: true, run: () => "Refunded." } },
  respond: (call) =>
    call.messages.at(-1).text === "thanks" ? `After ${call.messages.length} messages` : refundOnce(call),
  width: 1,
};
/** After this long, a call whose task has gone silent is given up. */
const LEASE_MS = 10_000;
const PATIENCE = { interval: 5, timeout: 60_000 };
const APPROVAL = { approved: true, arguments: { amount: 25 } };

async function setUp(trial, options: object) {
  await trial.api.ok("PUT", "/v1/connections/fake", { ...trial.fake.connection(), prices: PRICES });
  await trial.api.ok("PUT", "/v1/connections/box", trial.mcp.connection());
  await trial.api.publish(PROTOCOL);
  await trial.boot(options);
}

/** All that a careful client does. It can be repeated from the start after a failure. */
async function converse({ api, mcp }, isDead = () => false) {
  const send = (text: string) =>
    api.ok(
      "POST",
      "/v1/runs",
      { protocol: "desk", thread: "t", input: { text } },
      { headers: { "idempotency-key": text } },
    );
  const [first, second] = [await send("refund"), await send("thanks")];
  async function reach(id: string, status: RegExp) {
    let run: { status: string };
    const hasReached = async () => {
      run = await api.get(`/v1/runs/${id}`);
      return status.test(run.status);
    };
    await vi
      .waitUntil(() => isDead() || hasReached(), PATIENCE)
      .catch((cause) => Promise.reject(new Error(`Never ${status}: ${JSON.stringify(run)}`, { cause })));
  }

  await reach(first.id, /paused|completed/);
  const [request, ...others] = await api.list(`/v1/requests?run=${first.id}`);
  expect([others, request.state === "open" && mcp.calls.length]).toEqual([[], request.state === "open" && 0]);
  await api.ok("POST", `/v1/requests/${request.id}/answer`, APPROVAL);
  await reach(second.id, /completed/);
  return (await api.get("/v1/threads/t")).items.map(({ answer }) => answer);
}

/** A run's last writes come after its client sees it completed. */
const untilIdle = (trial, isDead = () => false) =>
  vi.waitUntil(async () => isDead() || !(await trial.deployment().backend.isBusy()), PATIENCE);

async function survey() {
  const [points, trial] = [[], await openTrial(SCENARIO)];
  await trial.boot();
  const instrument = aroundEveryCall(noteWrites(points));
  await setUp(trial, { instrument });
  await converse(trial);
  await untilIdle(trial);
  await trial.close();
  return points;
}

// A crash before one write leaves what a crash after the one before it does.
test.for(await survey())(
  "after a crash at %s, the call runs at most once, only when approved, and the thread goes on",
  async (point, { skip }) => {
    const { state, instrument } = crashAt(point, "after");
    const trial = await trialOf(SCENARIO);
    await setUp(trial, { instrument });
    await converse(trial, () => state.dead).catch((error) => state.dead || Promise.reject(error));
    await untilIdle(trial, () => state.dead);
    // Two tasks that overlap may both make a write, so the survey can count more of one than this run makes.
    skip(!state.dead, "this run never made that write");

    await trial.boot();
    await elapse(LEASE_MS);
    await trial.deployment().runHousekeeping();
    const [answer, ...later] = await converse(trial);
    const calls = trial.mcp.calls.map((call) => call.arguments);
    // The crash may come just before the call or just after it, and the run can't tell which.
    const isUnknown = answer.includes("may or may not have taken effect");
    expect(calls).toEqual(isUnknown && calls.length === 0 ? [] : [APPROVAL.arguments]);
    expect(later).toEqual(["After 3 messages"]);
    expect((await trial.api.list("/v1/runs")).map(({ usage }) => usage.modelCalls)).toEqual([1, 2]);
  },
);

test("with every task delivered twice at once, the call still runs once, and only when approved", async () => {
  const trial = await trialOf(SCENARIO);
  const intercept = (invoke) => async (task, payload) =>
    (await Promise.all([invoke(task, payload), invoke(task, payload)]))[0];
  await setUp(trial, { intercept });
  expect(await converse(trial)).toEqual([expect.stringContaining("Refunded."), "After 3 messages"]);
  expect(trial.mcp.calls).toHaveLength(1);
});

test("a run that is deleted as soon as it ends keeps its exchange, and the next keeps its own", async () => {
  const trial = await trialOf({ ...SCENARIO, respond: (call) => `After ${call.messages.length} messages` });
  const [pointOf, reached, held] = [pointNamer(), latch(), latch()];
  let isFirst = true;
  const instrument = aroundEveryCall((operation, perform) => {
    if (!isFirst || !operation.isWrite || !pointOf(operation).includes("exchange")) return perform();
    isFirst = false;
    reached.open();
    return held.opened.then(perform);
  });
  await setUp(trial, { instrument });
  const send = (text: string) => trial.api.ok("POST", "/v1/runs", { protocol: "desk", thread: "t", input: { text } });
  const { id } = await send("one");
  await reached.opened;
  await trial.api.ok("DELETE", `/v1/runs/${id}`);
  held.open();
  await trial.api.wait((await send("two")).id);
  expect((await trial.api.get("/v1/threads/t")).items).toMatchObject([
    { message: "one", answer: "After 1 messages" },
    { message: "two", answer: "After 3 messages" },
  ]);
});

test("an answer that comes just as the run pauses is not missed", async () => {
  const trial = await trialOf(SCENARIO);
  const intercept = (invoke) => async (task, payload) => {
    const [request] = payload.outcome === "needs_answer" ? await trial.api.list("/v1/requests") : [];
    if (request) await trial.api.ok("POST", `/v1/requests/${request.id}/answer`, APPROVAL);
    return invoke(task, payload);
  };
  await setUp(trial, { intercept });
  const { id } = await trial.api.ok("POST", "/v1/runs", { protocol: "desk", input: { text: "refund" } });
  expect((await trial.api.wait(id)).status).toBe("completed");
});
