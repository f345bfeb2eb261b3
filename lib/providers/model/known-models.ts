import type { Capabilities } from "./capabilities.ts";
import type { ModelConnection } from "./connection.ts";
import { EFFORTS } from "./request.ts";

/** An unlisted model is assumed to accept everything. `adaptations.ts` handles whatever it then rejects. */
const UNKNOWN: Capabilities = {
  temperature: true,
  topP: true,
  seed: true,
  stop: true,
  efforts: [...EFFORTS],
  maxCompletionTokens: false,
  structuredOutput: true,
  promptCache: false,
  stream: true,
  streamTools: true,
  streamUsage: true,
  reasons: false,
  thinkingBudget: false,
  needsResponses: "never",
  tools: true,
  replay: true,
  images: true,
  toolImages: true,
  bedrockResultImages: false,
  pdfs: true,
  // Models that take an image at its own size stop at about this many patches.
  imageTokens: 16_384,
  // A picture of the page, and twice the text that a dense page holds.
  pageTokens: 10_000,
};

const TEXT_ONLY = { images: false, pdfs: false };
const NO_SAMPLING = { temperature: false, topP: false };
const FROM_LOW: Capabilities["efforts"] = ["low", "medium", "high"];
const OPENAI_REASONING = { reasons: true, ...NO_SAMPLING, stop: false, efforts: FROM_LOW, maxCompletionTokens: true };

/**
 * Every row whose pattern matches a model id applies, in order. A family's first row describes its newest models, so
 * that the next one is likely to work, and later rows describe the older ones. A gateway's prefix, as in
 * `openai/gpt-5`, is allowed for.
 */
const ROWS: [RegExp, Partial<Capabilities>][] = [
  [/(^|\/)o\d(-|$)/, OPENAI_REASONING],
  [/(^|\/)gpt-[5-9](?!-chat)/, { ...OPENAI_REASONING, needsResponses: "for tools" }],
  [/(^|\/)gpt-5\.[45](-|$)/, { needsResponses: "for tools with effort" }],
  [/(^|\/)gpt-5(\.[1-3])?(-|$)/, { needsResponses: "never" }],
  [/(^|\/)gpt-5(?!-chat|-codex)(-|$)/, { efforts: [...EFFORTS] }],
  [/(^|\/)(o\d|gpt-[5-9][\d.]*)-(pro|codex)(-|$)/, { needsResponses: "always" }],
  [/(^|\/)gpt-5-pro(-|$)/, { efforts: ["high"] }],
  [/(^|\/)(gpt-(3\.5|4|5-chat)|chatgpt-4o)/, { efforts: [] }],
  [/(^|\/)(o1-(mini|preview)|gpt-3\.5-turbo-instruct|chatgpt-4o)/, { tools: false }],

  [/claude-/, { efforts: FROM_LOW, promptCache: true }],
  [/claude-[a-z]+-(4[-.][7-9]|[5-9])\b/, NO_SAMPLING],
  [/claude-[a-z]+-[5-9]\b/, { reasons: true }],
  [
    /claude-(3[-.]7|(haiku|sonnet|opus)-4([-.][015])?(-\d{8}|-latest|-v\d|[@:]|$))/,
    { thinkingBudget: true, efforts: [...EFFORTS] },
  ],
  [/claude-(instant|v?2|3(?![-.]7))/, { efforts: [] }],
  [/anthropic\.claude-(instant|v?2|3-(haiku|sonnet|opus|5-sonnet))/, { promptCache: false }],
  // Bedrock has no schema mode for these, and they refuse the forced tool call that the SDK uses instead.
  [/anthropic\.claude-((sonnet|opus)-5-5|fable-5-[12])/, { structuredOutput: false }],

  [/(^|\/)gemini-/, { reasons: true, efforts: FROM_LOW }],
  [/(^|\/)gemini-3(\.[15])?-flash/, { efforts: [...EFFORTS] }],
  [/(^|\/)gemini-3-pro/, { efforts: ["low", "high"] }],
  [/(^|\/)gemini-2\.5/, { thinkingBudget: true }],
  [/(^|\/)gemini-2\.5-flash/, { efforts: [...EFFORTS] }],
  [/(^|\/)gemini-(1|2\.0)/, { reasons: false, efforts: [] }],

  [/gpt-oss/, { reasons: true, efforts: FROM_LOW }],
  [
    /deepseek[-.](r1|reasoner|v[4-9])|glm-(4\.[5-9]|[5-9])|kimi-k(2\.[5-9]|[3-9])|minimax-m|qwq|qwen3(?!.*(coder|instruct))|magistral|grok-(3-mini|[4-9])|thinking/,
    { reasons: true },
  ],
  [/^(llama2|gemma[23]?)(:|$)/, { tools: false }],

  [/(^|\/)(gpt-3\.5|gpt-4(-0\d+|-32k|$)|o1-(mini|preview)|o3-mini)|gpt-oss|claude-(instant|v?2)/, TEXT_ONLY],
  [/deepseek[-.](r1|reasoner)|qwq|^(llama2|gemma2?)(:|$)/, TEXT_ONLY],
  // Claude scales an image down to 4,784 tokens at most.
  [/claude-/, { imageTokens: 5000 }],
  // 2,833 tokens and 5,667 for each of eight tiles: it charges as much for an image as gpt-4o does.
  [/(^|\/)gpt-4o-mini/, { imageTokens: 48_169, pageTokens: 54_000 }],

  // Bedrock's ids.
  [/(^|\.)(amazon\.(titan-text|nova-micro)|meta\.llama(2|3-(8|70)b|3-[13]-|3-2-[13]b))/, { images: false }],
  [/claude-|(^|\.)(amazon\.nova|meta\.llama4)/, { bedrockResultImages: true }],
  [/claude-/, { bedrockCitations: true }],
  [/(^|\.)amazon\.nova-2/, { efforts: FROM_LOW }],
  [/(^|[./])(meta\.llama|ai21\.jamba|mistral\.(mistral-(large|small)-24|pixtral))/, { streamTools: false }],
  [/(^|\.)(amazon\.titan-text|deepseek\.r1|meta\.llama(2|3-(8|70)b|3-2-[13]b))/, { tools: false }],
  [/^mistral\.(mistral-7b|mixtral-8x7b)/, { tools: false }],
];

export function knownCapabilities(model: string): Capabilities {
  const id = model.toLowerCase().replace(/^ft:/, "");
  return Object.assign({}, UNKNOWN, ...ROWS.filter(([pattern]) => pattern.test(id)).map(([, row]) => row));
}

export function capabilitiesOf(connection: ModelConnection, model: string): Capabilities {
  const { like = model, ...override } = overrideOf(connection, model);
  const api = "api" in connection ? connection.api : undefined;
  const known = knownCapabilities(like);
  // OpenAI's reasoning models require `max_completion_tokens`, and Azure always accepts it. Others may not.
  const maxCompletionTokens =
    connection.type === "azure" || (connection.type === "openai" && known.maxCompletionTokens);
  return { ...known, api, maxCompletionTokens, ...override };
}

/** The id to look a model up by: the connection's `like` for it, or else its own. */
export function knownAs(connection: ModelConnection, model: string): string {
  return overrideOf(connection, model).like ?? model;
}

function overrideOf(connection: ModelConnection, model: string): Partial<Capabilities> & { like?: string } {
  return new Map(Object.entries(("models" in connection && connection.models) || {})).get(model) ?? {};
}

/** Undefined means unknown. */
export function callsTools(model: string): false | undefined {
  return knownCapabilities(model).tools ? undefined : false;
}
