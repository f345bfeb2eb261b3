import type { Effort } from "../request.ts";
import type { Target } from "./binding.ts";

/** Claude 3.7 to 4.5 take a budget of tokens. Later models take an effort, and earlier ones can't think. */
const TAKES_BUDGET = /claude-(3-7|(haiku|sonnet|opus)-4(-[015])?(-\d{8}|-latest|-v\d|$))/;
const CANNOT_THINK = /claude-(instant|v?2|3-(?!7))/;

const SMALLEST_BUDGET = 1024;
const BUDGET_SHARE: Record<Effort, number> = { minimal: 0, low: 0.25, medium: 0.5, high: 0.75 };

export type ClaudeThinking = {
  maxOutputTokens: number;
  thinking?: { type: "enabled"; budgetTokens: number } | { type: "adaptive" };
  effort?: Exclude<Effort, "minimal">;
};

/** How to ask Claude for an effort, at Anthropic or on Bedrock, without passing `maxTokens`. */
export function claudeThinking({ model, maxTokens, effort }: Target): ClaudeThinking {
  if (effort === undefined || CANNOT_THINK.test(model)) return { maxOutputTokens: maxTokens };
  if (!TAKES_BUDGET.test(model)) {
    return { maxOutputTokens: maxTokens, thinking: { type: "adaptive" }, effort: atLeastLow(effort) };
  }
  if (effort === "minimal" || maxTokens <= SMALLEST_BUDGET) return { maxOutputTokens: maxTokens };

  const budgetTokens = Math.max(SMALLEST_BUDGET, Math.floor(maxTokens * BUDGET_SHARE[effort]));
  // The SDK adds the budget to the maximum, so it is taken off first.
  return { maxOutputTokens: maxTokens - budgetTokens, thinking: { type: "enabled", budgetTokens } };
}

/** Only OpenAI's API has a level below "low". */
export function atLeastLow(effort: Effort): Exclude<Effort, "minimal"> {
  return effort === "minimal" ? "low" : effort;
}
