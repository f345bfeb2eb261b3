import { expect, onTestFinished, test } from "vitest";
import { changeRunRecord } from "../../lib/store/runs.ts";
import { billed, CALL_USD, DEAR_REPLY } from "../support/ledger.ts";
import { startMcpServer } from "../support/mcp-server.ts";
import { chain } from "../support/protocols.ts";
import { OUTAGE, sweepsOf, TONE } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers, deployment } = useWorld();
const { define, start, wait, sweep, design, results } = sweepsOf(api);

const runsOf = (sweepId: string) => api.list(`/v1/runs?tag=sweep:${sweepId}`);
const dear = (nodes: string[]) => ({ ...chain(nodes), settings: { maxTokens: 10_000 } });

test("a capped sweep finishes runs before it starts others, and the next one buys no call again", async () => {
  fake.respond = () => DEAR_REPLY;
  const name = await define(dear(["a", "b", "c", "d", "e"]), { replicates: 20 });
  const costUsd = 16 * 5 * CALL_USD;

  const first = await sweep(name, { concurrency: 20, costUsd });
  expect(first).toMatchObject({ status: "limit_reached", finished: 15, unfinished: 1 });
  expect(billed(fake.calls)).toBeLessThanOrEqual(costUsd);

  const second = await sweep(name, { concurrency: 20 });
  expect([second.status, (await results(name)).length, fake.calls.length]).toEqual(["completed", 20, 100]);
  // Each sweep reports what it spent itself, and each result what its whole run cost.
  expect(first.costUsd + second.costUsd).toBeCloseTo(billed(fake.calls), 9);
  expect(new Set((await results(name)).map(({ metrics }) => metrics.modelCalls))).toEqual(new Set([5]));
});

test("a continued run is held to the new sweep's cap, goes first, and can be cut short again", async () => {
  fake.respond = () => DEAR_REPLY;
  const name = await define(dear(["a", "b", "c"]), { replicates: 3 });
  for (let n = 0; n < 2; n++) {
    expect(await sweep(name, { costUsd: 1.5 * CALL_USD })).toMatchObject({ finished: 0, costUsd: CALL_USD });
  }
  expect(await sweep(name, { maxRuns: 1 })).toMatchObject({ finished: 1, costUsd: CALL_USD });
  expect(callers()).toEqual(["a", "b", "c"]);
});

test("a run that an outage stops scores nothing, and the next sweep continues it", async () => {
  fake.respond = ({ system }) => (system === "b" ? OUTAGE : "ok");
  const name = await define(chain(["a", "b"]), { factors: TONE });
  const first = await sweep(name);
  expect(first).toMatchObject({ status: "completed", finished: 0, failed: 0, unfinished: 2 });
  expect(first.error).toMatchObject({ code: "runs_lost", message: expect.stringContaining("After 8 tries") });
  expect([await results(name), (await design(name)).pending]).toEqual([[], 2]);

  // One of them is resumed by hand, which the next sweep takes as it finds it.
  fake.respond = () => "ok";
  const lost = await runsOf(first.id);
  expect(lost).toMatchObject([{ resumable: true }, { resumable: true }]);
  expect((await api.resume(lost[0].id)).status).toBe("completed");

  const second = await sweep(name);
  expect(second).toMatchObject({ finished: 2, unfinished: 0, error: null });
  expect(callers().filter((node) => node === "a")).toHaveLength(2);
  const ids = (runs) => runs.map(({ id, runId }) => runId ?? id).sort();
  expect([ids(await results(name)), ids(await runsOf(second.id))]).toEqual([ids(lost), ids(lost)]);
  expect(await results(name)).toMatchObject([{ failedBefore: 0 }, { failedBefore: 0 }]);
});

test.each([
  ["is turned away is made again", 429, false, /^Seen\.$/],
  ["breaks off is made again if it is repeatable", 503, true, /^Seen\.$/],
  ["breaks off is not made again if it may have taken effect", 503, false, /unknown/],
  ["crashes its server is the model's to deal with", 500, true, /500/],
])("in a sweep, a tool call that %s", async (_, status, readOnly, heard) => {
  const mcp = await startMcpServer({ look: { readOnly, run: () => "Seen." } }, { style: "stateful" });
  onTestFinished(mcp.close);
  await api.ok("PUT", "/v1/connections/box", mcp.connection());
  // The first call opens the session, so that the failure meets the second call itself.
  fake.respond = ({ toolResults }) => {
    if (toolResults.length === 1) mcp.failures.push(status);
    return toolResults[1]?.text ?? { toolCalls: [{ name: "look", arguments: {} }] };
  };
  const { id } = await sweep(await define(chain(["a"], { a: { tools: ["box/look"] } })));
  expect((await runsOf(id))[0].output).toMatch(heard);
  expect(fake.calls).toHaveLength(3);
});

test("a failed run of the first release's sweep can't be resumed, as its result would not change", async () => {
  fake.respond = () => OUTAGE;
  const [{ id }] = await runsOf((await sweep(await define(chain(["a"])))).id);
  await changeRunRecord(deployment().platform, id, (run) => ({
    ...run,
    sweep: { ...run.sweep, isContinuable: undefined },
  }));
  expect((await api.get(`/v1/runs/${id}`)).resumable).toBe(false);
  expect((await api.send("POST", `/v1/runs/${id}/resume`)).status).toBe(409);
});

test("a sweep that is started the moment after a cancel continues the cancelled runs", async () => {
  fake.respond = ({ system }) => (system === "b" ? { hang: true } : "ok");
  const name = await define(chain(["a", "b"]));
  const { id } = await start(name);
  await expect.poll(callers).toEqual(["a", "b"]);

  fake.respond = () => "ok";
  expect(await api.ok("POST", `/v1/sweeps/${id}/cancel`)).toMatchObject({ running: 0, unfinished: 1 });
  const next = await start(name);
  await api.ok("POST", `/v1/sweeps/${id}/cancel`);
  expect(await wait(next.id)).toMatchObject({ status: "completed", finished: 1 });
  expect(callers()).toEqual(["a", "b", "b"]);
});

test("a team that fails after it was continued starts afresh the next time", async () => {
  const name = await define(chain(["a", "b"]));
  for (const reply of [OUTAGE, { error: { status: 400 } }, "ok"]) {
    fake.respond = ({ system }) => (system === "b" ? reply : "ok");
    await sweep(name);
  }
  expect(callers().filter((node) => node === "a")).toHaveLength(2);
  expect(await results(name)).toMatchObject([{ status: "completed", failedBefore: 1 }]);
});
