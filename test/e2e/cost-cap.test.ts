import { expect, test } from "vitest";
import { statusesOf } from "../support/api.ts";
import { billed, CALL_USD, DEAR_REPLY, OVERSTAFFED } from "../support/ledger.ts";
import { CRITIC, chain, numbered, supervised } from "../support/protocols.ts";
import { PRICES, useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();

const capped = (costUsd: number, protocol: object) => ({
  ...protocol,
  settings: { maxTokens: 10_000 },
  limits: { costUsd },
});

test("case 12: 100 workers with money for 10 calls stay under the cap, and keep what finished", {
  timeout: 600_000,
}, async () => {
  fake.respond = () => ({ ...DEAR_REPLY, delayMs: 50 });
  const run = await api.run(OVERSTAFFED);

  expect(run).toMatchObject({ status: "limit_reached", output: null, error: { code: "cost_cap" } });
  expect(fake.calls).toHaveLength(10);
  expect(billed(fake.calls)).toBeLessThanOrEqual(OVERSTAFFED.limits.costUsd);
  expect(run.usage.costUsd).toBeCloseTo(10 * CALL_USD, 9);
  expect(Object.values(statusesOf(run)).filter((status) => status === "completed")).toHaveLength(9);
  expect((await api.transcript(run.id)).filter((message) => message.state === "completed")).toHaveLength(9);
});

test("a call that only other calls' holds are in the way of waits, and the run completes", async () => {
  fake.respond = () => ({ text: "cheap", delayMs: 100 });
  const run = await api.run(capped(0.05, supervised(numbered(5))));
  expect(run).toMatchObject({ status: "completed", usage: { modelCalls: 7 } });
});

test("a critic's calls count, and the run says what was left and what the next call could cost", async () => {
  fake.respond = () => DEAR_REPLY;
  const run = await api.run(capped(0.03, chain(["a", "b"], { a: { critic: CRITIC } })));

  expect(callers()).toEqual(["a"]);
  expect(run.error).toEqual({
    code: "cost_cap",
    node: "a",
    message: expect.stringMatching(/\$0\.0099 .*\$0\.03.*\$0\.02/),
  });
  expect((await api.send("POST", `/v1/runs/${run.id}/resume`)).status).toBe(409);
});

test("a request that was turned away costs nothing, but one that broke off is charged its worst case", async () => {
  fake.respond = () => (fake.calls.length < 4 ? { error: { status: 429, retryAfter: 0 } } : "ok");
  expect((await api.run(capped(0.03, chain(["a"])))).status).toBe("completed");

  fake.calls.length = 0;
  fake.respond = () => ({ text: "half", failMidStream: "drop" });
  expect((await api.run(capped(0.03, chain(["a"])))).status).toBe("limit_reached");
  expect(fake.calls).toHaveLength(1);
});

test.each(["openai-compatible", "anthropic", "bedrock"])(
  "%s: an error that opens a stream costs nothing",
  async (type) => {
    await api.ok("PUT", "/v1/connections/busy", { ...fake.connection(type), prices: PRICES });
    fake.respond = () => (fake.calls.length === 1 ? { text: "", failMidStream: "throttle" } : "ok");
    expect((await api.run({ ...capped(0.03, chain(["a"])), model: "busy/model" })).status).toBe("completed");
  },
);

test("a cap with an unpriced model is refused at the start", async () => {
  const protocol = await api.publish(capped(1, chain(["a"], { a: { critic: { ...CRITIC, model: "fake/unpriced" } } })));
  const { status, body } = await api.send("POST", "/v1/runs", { protocol });
  expect([status, body.errors]).toEqual([
    422,
    [{ path: "nodes.a.critic.model", message: expect.stringContaining("no known price") }],
  ]);
});

test.each([
  ["openai-compatible", { output: 100, total: 4100 }],
  ["responses", { output: 100, total: 4100 }],
  ["gemini", { output: 4000, reasoning: 3900 }],
  ["openai", { output: 100, reasoning: 3900 }],
  ["openai", null],
])("%s: 4,000 tokens of output, reported as %j, can't take spend past the cap", async (type, usage) => {
  const prices = { model: { inputPerMTok: 1, outputPerMTok: 10 } };
  await api.ok("PUT", "/v1/connections/thinker", { ...fake.connection(type), prices });
  fake.respond = () => ({ text: "ok", usage: usage && { input: 100, ...usage } });

  const run = await api.run({ ...chain(numbered(30)), model: "thinker/model", limits: { costUsd: 0.1 } });

  // Each call is billed $0.0401, whatever it reports.
  expect(run.status).toBe("limit_reached");
  expect(fake.calls).toHaveLength(2);
});

test.each([
  [0.1, 16_384],
  [0.01, 4096],
])("under a cap of $%d, a reasoning model is given %i tokens", async (costUsd, maxTokens) => {
  await api.ok("PUT", "/v1/connections/thinker", { ...fake.connection("openai"), prices: { "gpt-5": PRICES.model } });

  const run = await api.run({ ...chain(["a"]), model: "thinker/gpt-5", limits: { costUsd } });

  expect(run.status).toBe("completed");
  expect(fake.calls).toMatchObject([{ maxTokens }]);
});
