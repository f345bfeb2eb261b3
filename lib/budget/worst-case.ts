import type { ModelConnection } from "../model/connection.ts";
import { capabilitiesOf } from "../model/known-models.ts";
import { maxTokensOf } from "../model/plan.ts";
import { costOf } from "../model/price.ts";
import type { ModelRequest } from "../model/request.ts";

/** What providers add around the messages, and around tools, for which Anthropic has a system prompt of its own. */
const FRAMING_TOKENS = 64;
const TOOL_FRAMING_TOKENS = 1024;

/**
 * The most that a request can cost, in dollars; null if the model has no price. No tokeniser makes more tokens than
 * there are bytes, and every token is taken at the dearest rate that could apply to it.
 */
export async function worstCaseUsd(connection: ModelConnection, request: ModelRequest): Promise<number | null> {
  const { system, messages, tools = [], responseSchema, settings } = request;
  // Some providers take a response schema as a tool.
  const schemas = responseSchema ? [...tools, responseSchema] : tools;
  const framing = FRAMING_TOKENS + (schemas.length > 0 ? TOOL_FRAMING_TOKENS : 0);
  const inputTokens = Buffer.byteLength(JSON.stringify([system, messages, schemas])) + framing;
  const outputTokens = maxTokensOf(settings, capabilitiesOf(connection, request.model));

  const plain = { inputTokens, outputTokens, cacheReadTokens: 0, cacheWriteTokens: 0, reasoningTokens: 0 };
  const inputs = [plain, { ...plain, cacheWriteTokens: inputTokens }, { ...plain, cacheReadTokens: inputTokens }];
  const mixes = inputs.flatMap((tokens) => [tokens, { ...tokens, reasoningTokens: outputTokens }]);
  const costs = await Promise.all(mixes.map((tokens) => costOf(connection, request.model, tokens)));
  return costs[0] === null ? null : Math.max(...costs.map((cost) => cost ?? 0));
}
