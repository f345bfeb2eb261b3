import { describe, expect, test } from "vitest";
import { answering, fakeSaying, replyTo, sse } from "./calls.ts";

async function usageOf(usage: object) {
  const { baseUrl } = await answering(sse({ choices: [{ delta: { content: "ok" }, finish_reason: "stop" }], usage }));
  const prices = { "test-model": { inputPerMTok: 1e6, outputPerMTok: 1e6 } };
  return (await replyTo({ type: "openai-compatible", baseUrl, prices })).usage;
}

const reasoning = (reasoning_tokens: number) => ({ completion_tokens_details: { reasoning_tokens } });

test.each([
  ["unitemised reasoning", { completion_tokens: 100, total_tokens: 4100 }, [100, 4000, 3900]],
  ["reasoning beside the output", { completion_tokens: 100, total_tokens: 250, ...reasoning(50) }, [100, 150, 50]],
  ["more reasoning than output", { completion_tokens: 100, ...reasoning(900) }, [100, 1000, 900]],
  ["reasoning inside the output", { completion_tokens: 100, total_tokens: 200, ...reasoning(50) }, [100, 100, 50]],
  ["a total that is too small", { completion_tokens: 100, total_tokens: 0 }, [100, 100, 0]],
  [
    "cached input beside the rest",
    { completion_tokens: 5, prompt_tokens_details: { cached_tokens: 900 } },
    [1000, 5, 0],
  ],
])(
  "a server that reports %s is charged for every token",
  async (_, usage, [inputTokens, outputTokens, reasoningTokens]) => {
    expect(await usageOf({ prompt_tokens: 100, ...usage })).toMatchObject({
      inputTokens,
      outputTokens,
      reasoningTokens,
      costUsd: inputTokens + outputTokens,
    });
  },
);

test.each([
  [{}],
  [{ prompt_tokens: 100 }],
  [{ prompt_tokens: null, completion_tokens: 100 }],
  [{ prompt_tokens: 100, completion_tokens: 2 ** 60 }],
])("the usage %j leaves the cost unknown, so that a cap charges the worst case", async (usage) => {
  expect(await usageOf(usage)).toMatchObject({ modelCalls: 1, costUsd: null });
});

test.each(["openai", "responses", "bedrock", "gemini"] as const)(
  "%s: output is at least the total less the input",
  async (type) => {
    const fake = await fakeSaying({ text: "ok", usage: { input: 100, output: 100, total: 4100 } });

    expect((await replyTo(fake.connection(type))).usage).toMatchObject({ inputTokens: 100, outputTokens: 4000 });
  },
);

describe("a prompt that the server cut", () => {
  const caveatsOf = async (text: string, input: number) => {
    const fake = await fakeSaying({ text: "ok", usage: { input, output: 1 } });
    return (await replyTo(fake.connection(), { messages: [{ role: "user", text }] })).caveats;
  };

  test.each([
    ["12,000 words", "some plain words ".repeat(4000)],
    ["Chinese", "秘鲁的首都是利马".repeat(3000)],
  ])("%s, counted as 2,050 tokens, gets a caveat", async (_, text) => {
    expect(await caveatsOf(text, 2050)).toEqual([expect.stringMatching(/cut the prompt.*2050 tokens/)]);
  });

  test.each([
    ["long words, a token each", "internationalisation ".repeat(2000)],
    ["wide indentation", `${" ".repeat(200)}word\n`.repeat(500)],
    ["ruled lines", `${"-".repeat(120)}\n`.repeat(900)],
  ])("%s, counted as 2,050 tokens, get none", async (_, text) => {
    expect(await caveatsOf(text, 2050)).toBeUndefined();
  });
});
