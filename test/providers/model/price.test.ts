import { expect, test } from "vitest";
import { addUsage } from "../../../lib/store/usage.ts";
import { fakeSaying, replyTo, WIRES } from "./calls.ts";

const PRICE = { inputPerMTok: 2, outputPerMTok: 10 };
const CACHED = { input: 1000, output: 100, cacheRead: 600, cacheWrite: 300 };

// Gemini has no count of cache writes.
test.each(WIRES.filter((type) => type !== "gemini"))(
  "%s: three calls with cache reads and writes add up to the provider's totals",
  async (type) => {
    const fake = await fakeSaying({ text: "ok", usage: CACHED });
    const prices = { "test-model": { ...PRICE, cacheReadPerMTok: 0.2, cacheWritePerMTok: 2.5 } };

    const replies = await Promise.all([1, 2, 3].map(() => replyTo({ ...fake.connection(type), prices })));

    expect(replies.map((reply) => reply.usage).reduce(addUsage)).toEqual({
      modelCalls: 3,
      inputTokens: 3000,
      outputTokens: 300,
      cacheReadTokens: 1800,
      cacheWriteTokens: 900,
      reasoningTokens: 0,
      costUsd: (3 * (100 * 2 + 600 * 0.2 + 300 * 2.5 + 100 * 10)) / 1e6,
    });
  },
);

test.each([
  [PRICE, 1000 * 2 + 100 * 10],
  [{ ...PRICE, reasoningPerMTok: 20 }, 1000 * 2 + 60 * 10 + 40 * 20],
  [{ inputPerMTok: 0, outputPerMTok: 0 }, 0],
])(
  "the connection's price %j comes before the catalogue's, and covers every token once",
  async (price, microdollars) => {
    const fake = await fakeSaying({ text: "ok", usage: { ...CACHED, reasoning: 40 } });

    const { usage } = await replyTo({ ...fake.connection("openai"), prices: { "gpt-5": price } }, { model: "gpt-5" });

    expect(usage).toMatchObject({ outputTokens: 100, reasoningTokens: 40, costUsd: microdollars / 1e6 });
  },
);

test.each([
  ["openai", "gpt-5-mini"],
  ["azure", "gpt-5-mini"],
  ["anthropic", "claude-sonnet-4-5"],
  ["bedrock", "us.anthropic.claude-sonnet-4-5-20250929-v1:0"],
] as const)("%s %s is priced from the catalogue, and less when cached", async (type, model) => {
  const costWith = async (cacheRead: number) => {
    const fake = await fakeSaying({ text: "ok", usage: { input: 1000, output: 100, cacheRead } });
    return Number((await replyTo(fake.connection(type), { model })).usage.costUsd);
  };
  const cached = await costWith(900);

  expect(cached).toBeGreaterThan(0);
  expect(cached).toBeLessThan(await costWith(0));
});

test.each([
  ["openai", "no-such-model"],
  ["openai", "constructor"],
  ["openai-compatible", "gpt-5-mini"],
] as const)("the cost of %s %s is unknown, not 0", async (type, model) => {
  const fake = await fakeSaying();

  const { usage } = await replyTo({ ...fake.connection(type), prices: { other: PRICE } }, { model });

  expect(usage).toMatchObject({ inputTokens: 10, costUsd: null });
});

test.each(WIRES)("%s: a reply without usage has an unknown cost, even at a known price", async (type) => {
  const fake = await fakeSaying({ text: "ok", usage: null });

  const { usage } = await replyTo({ ...fake.connection(type), prices: { "test-model": PRICE } });

  expect(usage).toMatchObject({ modelCalls: 1, costUsd: null });
});

test.each([
  ["gemini", "gemini-2.5-flash", undefined, 0.3 + 0.25],
  ["azure", "prod", { prod: { like: "gpt-5-mini" } }, 0.25 + 0.2],
] as const)("%s %s is priced from the catalogue, as the model that it is", async (type, model, models, dollars) => {
  const fake = await fakeSaying({ text: "ok", usage: { input: 100_000, output: 10_000 } });

  const { usage } = await replyTo({ ...fake.connection(type), models }, { model });

  expect(usage.costUsd).toBeCloseTo(dollars / 10, 9);
});
