import type { Api, Capabilities } from "./capabilities.ts";
import type { ModelConnection } from "./connection.ts";
import { hasPdf, toolImages } from "./media.ts";
import { EFFORTS, type Effort, type ModelRequest, type ModelSettings, offeredTools } from "./request.ts";

/** Kept low because Bedrock reserves the whole maximum from the account's quota while a call runs. */
export const DEFAULT_MAX_TOKENS = 4096;

/** Reasoning alone often exceeds `DEFAULT_MAX_TOKENS`, which would leave no room for an answer. */
export const REASONING_MAX_TOKENS = 16_384;

const SAMPLING = ["temperature", "topP", "seed", "stop"] as const;

export type Plan = {
  capabilities: Capabilities;
  /** Only those that the model takes. */
  settings: ModelSettings & { maxTokens: number };
  /** Applies only to connection types that use OpenAI's APIs. */
  api: Api;
  stream: boolean;
  responseSchema: ModelRequest["responseSchema"];
  /** Whether earlier tool use is sent as plain text, without its reasoning. */
  historyAsText: boolean;
  /** Where tools' images go, if there are any: not every API lets a result hold one. */
  toolImages: "in results" | "after results" | "left out" | undefined;
  /** Whether to turn citations on for each PDF. Undefined where that has no bearing on what the model sees. */
  citations: boolean | undefined;
  /** Whether to ask the provider to cache the conversation so far. */
  cache: boolean;
  /** Each way in which this differs from what was asked for. */
  caveats: string[];
};

export function planCall(type: ModelConnection["type"], request: ModelRequest, capabilities: Capabilities): Plan {
  const { model, settings: wanted, messages } = request;
  const hasTools = offeredTools(request).length > 0;
  const usedTools = messages.some((message) => message.role === "tool");
  const effort = nearestEffort(wanted.effort, capabilities.efforts);

  const settings = { ...wanted, effort, maxTokens: maxTokensOf(wanted, capabilities) };
  const dropped = SAMPLING.filter((key) => wanted[key] !== undefined && !capabilities[key]);
  for (const key of dropped) settings[key] = undefined;

  const caveats = dropped.map((key) => notSent(key, model));
  if (effort !== wanted.effort) {
    const instead = `settings.effort was sent as ${effort}: ${model} doesn't take ${wanted.effort}.`;
    caveats.push(effort === undefined ? notSent("effort", model) : instead);
  }
  if (request.responseSchema && !capabilities.structuredOutput) {
    caveats.push(`${model} was asked for JSON in words alone: it doesn't take this schema as structured output.`);
  }
  if (hasTools && usedTools && !capabilities.replay) {
    caveats.push(`${model} refused its own earlier reasoning, so its tool calls were sent back as text without it.`);
  }

  // Bedrock refuses tool history unless tools are on offer, and has no way to offer tools yet forbid them.
  const historyAsText = usedTools && !(hasTools && capabilities.replay);
  const api = capabilities.api ?? defaultApi(type, capabilities, hasTools, effort);
  const resultsHoldImages =
    type === "bedrock" ? capabilities.bedrockResultImages : type === "anthropic" || api === "responses";
  const holdsImages = !historyAsText && resultsHoldImages;
  const shown = capabilities.images && capabilities.toolImages && (holdsImages ? "in results" : "after results");
  const images = toolImages(messages).length > 0 ? shown || "left out" : undefined;
  if (images === "left out") caveats.push(`A tool's images were left out: ${model} doesn't take them.`);
  const citations = type === "bedrock" && hasPdf(messages) ? capabilities.bedrockCitations : undefined;
  if (citations === false) caveats.push(`${model} got only the text of each PDF: Bedrock refused it citations.`);
  return {
    capabilities,
    settings,
    api,
    stream: capabilities.stream && (capabilities.streamTools || !hasTools),
    responseSchema: capabilities.structuredOutput ? request.responseSchema : undefined,
    historyAsText,
    toolImages: images,
    citations,
    // Writing to the cache costs extra, so it starts only after the first message.
    cache: capabilities.promptCache && messages.length > 1 && !historyAsText,
    caveats,
  };
}

export function maxTokensOf({ maxTokens, effort }: ModelSettings, capabilities: Capabilities): number {
  const { reasons, efforts, thinkingBudget, defaultMaxTokens } = capabilities;
  // A thinking budget is a share of the limit, so it always leaves room for the answer.
  const mayReason = reasons || (effort !== undefined && efforts.length > 0 && !thinkingBudget);
  return maxTokens ?? defaultMaxTokens ?? (mayReason ? REASONING_MAX_TOKENS : DEFAULT_MAX_TOKENS);
}

export function notSent(setting: string, model: string): string {
  return `settings.${setting} was not sent: ${model} doesn't take it.`;
}

/** Rounds up to an accepted effort if there is one: too little reasoning does more harm than too much. */
function nearestEffort(wanted: Effort | undefined, accepted: Effort[]): Effort | undefined {
  if (wanted === undefined) return undefined;
  const choices = EFFORTS.filter((effort) => accepted.includes(effort));
  return choices.find((effort) => EFFORTS.indexOf(effort) >= EFFORTS.indexOf(wanted)) ?? choices.at(-1);
}

/** Prefers Chat Completions, because many gateways support nothing else. */
function defaultApi(
  type: ModelConnection["type"],
  { needsResponses }: Capabilities,
  hasTools: boolean,
  effort: Effort | undefined,
): Api {
  const needs = {
    never: false,
    "for tools with effort": hasTools && effort !== undefined,
    "for tools": hasTools,
    always: true,
  };
  return (type === "openai" || type === "azure") && needs[needsResponses] ? "responses" : "chat";
}
