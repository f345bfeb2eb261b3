import type { Capabilities } from "./capabilities.ts";
import type { RemoteConnection } from "./connection.ts";
import type { Failure } from "./outcome.ts";
import { DEFAULT_MAX_TOKENS, type Plan, REASONING_MAX_TOKENS } from "./plan.ts";
import type { ModelRequest } from "./request.ts";

// No table knows every deployment's name or next month's model. A refusal costs nothing, and usually names its cause,
// so the call is sent again without that. Each change takes something away for good, so the changes come to an end.

export type Refused = { connection: RemoteConnection; request: ModelRequest; plan: Plan; failure: Failure };

/** `isGuess` marks a change that may not be the cure, so that the refusal is worth reporting if the call still fails. */
export type Adaptation = { change: Partial<Capabilities>; isGuess: boolean };

/** The words of a refusal, and the change that they call for; false if the request had nothing of the kind. */
type Rule = [RegExp, (refused: Refused) => Partial<Capabilities> | false];

const speaksChat = ({ connection: { type }, plan }: Refused): boolean =>
  plan.api === "chat" && (type === "openai" || type === "azure" || type === "openai-compatible");

const withoutSetting =
  (key: "temperature" | "topP" | "seed" | "stop"): Rule[1] =>
  ({ plan }) =>
    plan.settings[key] !== undefined && { [key]: false };

const RULES: Rule[] = [
  [/v1\/responses/, (it) => speaksChat(it) && !it.plan.capabilities.api && { api: "responses", reasons: true }],
  [
    /stream_options|include_usage/,
    (it) => speaksChat(it) && it.plan.capabilities.streamUsage && { streamUsage: false },
  ],
  [
    /use .?max_completion_tokens/i,
    (it) => speaksChat(it) && !it.plan.capabilities.maxCompletionTokens && { maxCompletionTokens: true },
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

  for (const [words, rule] of code === "provider_refused" ? RULES : []) {
    const change = words.test(message) && rule(refused);
    // Whether the server has Responses at all remains to be seen.
    if (change) return { change, isGuess: change.api !== undefined };
  }
  // Also when credit runs short: a gateway may check it against the whole limit.
  const hasLargerDefault = request.settings.maxTokens === undefined && plan.settings.maxTokens === REASONING_MAX_TOKENS;
  if (hasLargerDefault && TOO_MANY_TOKENS.test(message)) {
    return { change: { defaultMaxTokens: DEFAULT_MAX_TOKENS }, isGuess: false };
  }
  // A gateway that lacks Responses says so with anything from a 404 to a 403 or a web page.
  if (code === "bad_credentials" || (toChat && NO_SUCH_ROUTE.test(message))) return toChat;
  if (code !== "provider_refused") return undefined;
  // Servers have no common words for refusing a schema.
  return plan.responseSchema ? { change: { structuredOutput: false }, isGuess: true } : toChat;
}

/** A refusal that quotes the effort is of that level alone. */
function withoutEffort({ plan, failure }: Refused): Partial<Capabilities> | false {
  const { effort } = plan.settings;
  if (effort === undefined) return false;
  const others = plan.capabilities.efforts.filter((other) => other !== effort);
  return { efforts: new RegExp(`\\b${effort}\\b`, "i").test(failure.message) ? others : [] };
}
