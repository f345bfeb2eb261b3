import type { Conversation, WireFormat } from "./types.ts";

// What particular models refuse, in their providers' own words. It shares nothing with Consort's table of models.

type Request = Conversation & { format: WireFormat["name"] };
type Rule = (request: Request) => string | false;

const OPENAI_REASONING = /^(o\d|gpt-5)/;

const toolsNeedResponses: Rule = ({ format, model, tools, effort }) =>
  format === "openai" &&
  tools.length > 0 &&
  (/^gpt-5\.6/.test(model) || (/^gpt-5\.[45]/.test(model) && effort !== undefined)) &&
  `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`;

const onlyResponses: Rule = ({ format, model }) =>
  format === "openai" &&
  /^gpt-5.*-(pro|codex)/.test(model) &&
  "This model is only supported in v1/responses and not in v1/chat/completions.";

const noMaxTokens: Rule = ({ model, usesMaxTokens }) =>
  OPENAI_REASONING.test(model) &&
  usesMaxTokens === true &&
  "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";

const noTemperature: Rule = ({ model, temperature }) => {
  if (temperature === undefined) return false;
  if (/claude-(sonnet-5|opus-4-7)/.test(model)) return "`temperature` is deprecated for this model.";
  return (
    OPENAI_REASONING.test(model) &&
    `Unsupported value: 'temperature' does not support ${temperature} with this model. Only the default (1) value is supported.`
  );
};

const knownEffort: Rule = ({ model, effort }) => {
  if (effort !== undefined && /^gpt-4/.test(model)) return "Unrecognized request argument supplied: reasoning_effort";
  if (effort === "medium" && /^gemini-3-pro/.test(model))
    return "Thinking level MEDIUM is not supported for this model.";
  return (
    effort === "minimal" &&
    /^(o\d|gpt-5\.)/.test(model) &&
    "Unsupported value: 'reasoning_effort' does not support 'minimal' with this model. Supported values are: 'none', 'low', 'medium', 'high', and 'xhigh'."
  );
};

const toolsNeedNoStream: Rule = ({ format, model, tools, isWhole }) =>
  format === "bedrock" &&
  /meta\.llama/.test(model) &&
  tools.length > 0 &&
  !isWhole &&
  "This model doesn't support tool use in streaming mode.";

const cacheIsClaudes: Rule = ({ format, model, cacheMarkers = [] }) => {
  if (cacheMarkers.length > 4) return "A maximum of 4 blocks with cache_control may be provided.";
  return (
    format === "bedrock" &&
    cacheMarkers.length > 0 &&
    !/claude/.test(model) &&
    "You invoked an unsupported model or your request did not allow prompt caching."
  );
};

const RULES = [
  toolsNeedResponses,
  onlyResponses,
  noMaxTokens,
  noTemperature,
  knownEffort,
  toolsNeedNoStream,
  cacheIsClaudes,
];

export function modelRefusal(request: Request): string | undefined {
  return RULES.map((rule) => rule(request)).find((fault) => fault !== false);
}
