import type { LanguageModelV3Usage } from "@ai-sdk/provider";
import { z } from "zod";
import type { Tokens } from "./price.ts";

/** No call comes near this, and sums of larger counts could exceed what a record can hold. */
const MAX_COUNT = 1e9;

const count = z.number().optional().catch(undefined);

/** Usage fields that the SDK ignores, or reads as 0 when they are missing. */
const rawSchema = z.object({
  total_tokens: count,
  totalTokens: count,
  totalTokenCount: count,
  prompt_tokens: count,
  completion_tokens: count,
  /** Gateways to Claude report cache writes here. */
  prompt_tokens_details: z.object({ cache_write_tokens: count }).optional().catch(undefined),
});

/**
 * A call's tokens, with cached ones inside the input and reasoning inside the output. Servers differ on both, so
 * where the counts disagree the larger reading is taken. Undefined if they can't show what the call cost.
 */
export function tokensOf({ inputTokens: input, outputTokens: output, raw }: LanguageModelV3Usage): Tokens | undefined {
  const given = rawSchema.parse(raw ?? {});
  const total = whole(given.total_tokens ?? given.totalTokens ?? given.totalTokenCount);
  const lacksOneSide = (given.prompt_tokens === undefined) !== (given.completion_tokens === undefined);
  if (lacksOneSide && total === 0) return undefined;

  const cacheReadTokens = whole(input.cacheRead);
  const cacheWriteTokens = whole(input.cacheWrite ?? given.prompt_tokens_details?.cache_write_tokens);
  const inputTokens = including(whole(input.total), cacheReadTokens + cacheWriteTokens);
  const itemised = including(whole(output.total), whole(output.reasoning));
  // Any excess in the total is reasoning that the server didn't itemise.
  const outputTokens = Math.max(itemised, total - inputTokens);
  const reasoningTokens = Math.max(whole(output.reasoning), outputTokens - whole(output.total));

  // Every real call has input tokens. Some proxies report zeros when they didn't count.
  if (inputTokens + outputTokens === 0 || inputTokens + outputTokens > MAX_COUNT) return undefined;
  return { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens };
}

/** Adds `part` to a total that is smaller than it, and so can't already include it. */
function including(total: number, part: number): number {
  return part > total ? total + part : total;
}

function whole(value = 0): number {
  return Math.max(0, Math.round(value));
}
