import type { Capabilities } from "./capabilities.ts";
import type { RemoteConnection } from "./connection.ts";
import type { Failure } from "./outcome.ts";
import { DEFAULT_MAX_TOKENS, type Plan, REASONING_MAX_TOKENS } from "./plan.ts";
import type { ModelRequest } from "./request.ts";

// `known-models.ts` can't cover every model. A rejected request is free and its error usually names the cause, so the
// call is retried without that feature. No change is ever undone, so the retries terminate.

export type Refused = { connection: RemoteConnection; request: ModelRequest; plan: Plan; failure: Failure };

/** `isGuess` means that the change may not help, so the original error is reported if the call still fails. */
export type Adaptation = { change: Partial<Capabilities>; isGuess: boolean };

/** A pattern for the error message, and the change to make; false if the request didn't use that feature. */
type Rule = [RegExp, (refused: Refused) => Partial<Capabilities> | false];

const usesChat = ({ connection: { type }, plan }: Refused): boolean =>
  plan.api === "chat" && (type === "openai" || type === "azure" || type === "openai-compatible");

const withoutSetting =
  (key: "temperature" | "topP" | "seed" | "stop"): Rule[1] =>
  ({ plan }) =>
    plan.settings[key] !== undefined && { [key]: false };

const sendsToolImages = ({ toolImages }: Plan): boolean => toolImages !== undefined && toolImages !== "left out";

const RULES: Rule[] = [
  // Claude refuses citations together with a schema. Words can ask for JSON, but nothing else shows it a scan.
  [
    /\bcitation/i,
    ({ plan: { citations, responseSchema } }) =>
      citations === true && (responseSchema ? { structuredOutput: false } : { bedrockCitations: false }),
  ],
  [/image|\bvision|multi-?modal/i, ({ plan }) => sendsToolImages(plan) && { toolImages: false }],
  [/v1\/responses/, (it) => usesChat(it) && !it.plan.capabilities.api && { api: "responses", reasons: true }],
  [/stream_options|include_usage/, (it) => usesChat(it) && it.plan.capabilities.streamUsage && { streamUsage: false }],
  [
    /use .?max_completion_tokens/i,
    (it) => usesChat(it) && !it.plan.capabilities.maxCompletionTokens && { maxCompletionTokens: true },
  ],
  [/in streaming mode|verified to stream|support streaming/i, ({ plan }) => plan.stream && { stream: false }],
  // Before temperature: Claude refuses the two together, and names both.
  [/top_?p\b/i, withoutSetting("topP")],
  [/temperature/i, withoutSetting("temperature")],
  [/\bseed\b/i, withoutSetting("seed")],
  [/\bstop(_?sequences)?\b/i, withoutSetting("stop")],
  [/cache_control|cachePoint|prompt caching/i, ({ plan }) => plan.cache && { promptCache: false }],
  [
    /encrypted content is not supported/i,
    ({ plan }) => plan.capabilities.efforts.length > 0 && { efforts: [], reasons: false },
  ],
  [
    /invalid .?signature.? in .?thinking|encrypted.content|thought.signature/i,
    ({ plan, request }) => !plan.historyAsText && request.messages.length > 1 && { replay: false },
  ],
  [/effort|thinking.?level|support (thinking|reasoning)|reasoning(Config| value)/i, withoutEffort],
];

const TOO_MANY_TOKENS =
  /max_\w*tokens|max(Output)?Tokens|maximum (context|tokens)|context (length|size|window)|request too large/i;
const NO_SUCH_ROUTE = /answered (40[45]|501)\b|not implemented|correct baseUrl/i;

/** What to change after a request was declined; undefined if nothing would help. */
export function adapt(refused: Refused): Adaptation | undefined {
  const { failure, plan, request } = refused;
  if (failure.type === "transient") return undefined;
  const { code, message } = failure;
  const choseResponses = plan.api === "responses" && plan.capabilities.api === undefined;
  const toChat = choseResponses ? ({ change: { api: "chat" }, isGuess: true } as const) : undefined;

  for (const [pattern, rule] of code === "provider_refused" ? RULES : []) {
    const change = pattern.test(message) && rule(refused);
    // Switching API is a guess: the server may not support Responses.
    if (change) return { change, isGuess: change.api !== undefined };
  }
  // This also covers low credit: a gateway may check the balance against the full token limit.
  const hasLargerDefault = request.settings.maxTokens === undefined && plan.settings.maxTokens === REASONING_MAX_TOKENS;
  if (hasLargerDefault && TOO_MANY_TOKENS.test(message)) {
    return { change: { defaultMaxTokens: DEFAULT_MAX_TOKENS }, isGuess: false };
  }
  // A gateway without Responses may answer with a 404, a 403, a web page or something else.
  if (code === "bad_credentials" || (toChat && NO_SUCH_ROUTE.test(message))) return toChat;
  if (code !== "provider_refused") return undefined;
  // A server that takes only text may say no more than that a message's content must be a string.
  if (sendsToolImages(plan)) return { change: { toolImages: false }, isGuess: true };
  // Servers word a rejected schema in too many ways to match, so try without it.
  if (plan.responseSchema) return { change: { structuredOutput: false }, isGuess: true };
  return plan.citations ? { change: { bedrockCitations: false }, isGuess: true } : toChat;
}

/** If the error names the effort level, drops only that level. Otherwise drops them all. */
function withoutEffort({ plan, failure }: Refused): Partial<Capabilities> | false {
  const { effort } = plan.settings;
  if (effort === undefined) return false;
  const others = plan.capabilities.efforts.filter((other) => other !== effort);
  return { efforts: new RegExp(`\\b${effort}\\b`, "i").test(failure.message) ? others : [] };
}
