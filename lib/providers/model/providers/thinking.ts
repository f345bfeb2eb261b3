import type { Plan } from "../plan.ts";
import type { Effort } from "../request.ts";

const BUDGET_SHARE: Record<Effort, number> = { minimal: 0, low: 0.25, medium: 0.5, high: 0.75 };
const SMALLEST_CLAUDE_BUDGET = 1024;

/** An effort as a number of thinking tokens, for the models that take one. */
export function budgetShare(effort: Effort, maxTokens: number): number {
  return Math.floor(maxTokens * BUDGET_SHARE[effort]);
}

export type ClaudeThinking = {
  maxOutputTokens: number;
  thinking?: { type: "enabled"; budgetTokens: number } | { type: "adaptive" };
  effort?: Exclude<Effort, "minimal">;
};

/** How to ask Claude for an effort, at Anthropic or on Bedrock, without exceeding `maxTokens`. */
export function claudeThinking({ settings: { maxTokens, effort }, capabilities }: Plan): ClaudeThinking {
  if (effort === undefined) return { maxOutputTokens: maxTokens };
  if (!capabilities.thinkingBudget) {
    return { maxOutputTokens: maxTokens, thinking: { type: "adaptive" }, effort: atLeastLow(effort) };
  }
  if (effort === "minimal" || maxTokens <= SMALLEST_CLAUDE_BUDGET) return { maxOutputTokens: maxTokens };

  const budgetTokens = Math.max(SMALLEST_CLAUDE_BUDGET, budgetShare(effort, maxTokens));
  // The SDK adds the budget to the maximum, so it is taken off first.
  return { maxOutputTokens: maxTokens - budgetTokens, thinking: { type: "enabled", budgetTokens } };
}

/** Neither Messages nor Converse has a level below "low", whatever the model. */
export function atLeastLow(effort: Effort): Exclude<Effort, "minimal"> {
  return effort === "minimal" ? "low" : effort;
}
