import { z } from "zod";
import { storableNumber } from "./number.ts";

const count = z.number().int().nonnegative();

export const usageSchema = z
  .object({
    modelCalls: count,
    inputTokens: count.describe("All input, cached tokens included"),
    outputTokens: count.describe("All output, reasoning tokens included"),
    cacheReadTokens: count,
    cacheWriteTokens: count,
    reasoningTokens: count,
    costUsd: z.number().nullable().describe("Null where any call's price is unknown"),
  })
  .meta({ id: "Usage" });

export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = {
  modelCalls: 0,
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
  costUsd: 0,
};

/** One unknown price makes the total unknown: a partial sum would be mistaken for the whole bill. */
export function addUsage(a: Usage, b: Usage): Usage {
  return {
    modelCalls: a.modelCalls + b.modelCalls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cacheReadTokens: a.cacheReadTokens + b.cacheReadTokens,
    cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
    reasoningTokens: a.reasoningTokens + b.reasoningTokens,
    costUsd: addDollars(a.costUsd, b.costUsd),
  };
}

/** Rounded to a trillionth of a dollar, so that a total doesn't depend on the order of its terms. */
export function addDollars(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : storableNumber(Math.round((a + b) * 1e12) / 1e12);
}
