import { createHash } from "node:crypto";
import { bedrockTakesFiles, onlyUsersSendFiles } from "./files.ts";
import { arraysHaveItems, noTopLevelUnion, strictIsClosed } from "./schema-rules.ts";
import type { Block, Conversation, WireFormat } from "./types.ts";

/** Says what is wrong with a request, or nothing. */
type Rule = (conversation: Conversation) => string | false;

const LEGAL_TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;

export function signatureOf(reasoning: string): string {
  return createHash("sha256").update(reasoning).digest("base64");
}

function blocksOf<Type extends Block["type"]>(type: Type, ...turns: (Conversation["turns"][number] | undefined)[]) {
  return turns
    .flatMap((turn) => turn?.blocks ?? [])
    .filter((block): block is Extract<Block, { type: Type }> => block.type === type);
}

const hasMessages: Rule = ({ turns }) => turns.length === 0 && "At least one message is required.";

const legalToolNames: Rule = ({ tools, turns }) => {
  const names = [...tools, ...blocksOf("call", ...turns).map((call) => call.name)];
  const illegal = names.find((name) => !LEGAL_TOOL_NAME.test(name));
  return illegal !== undefined && `The tool name "${illegal}" must match ${LEGAL_TOOL_NAME.source}.`;
};

const distinctTools: Rule = ({ tools }) => new Set(tools).size < tools.length && "Tool names must be unique.";

const distinctCallIds: Rule = ({ turns }) => {
  const ids = blocksOf("call", ...turns).map((call) => call.id);
  return (ids.includes("") || new Set(ids).size < ids.length) && "Tool call ids must be unique and not empty.";
};

const callsHaveResults: Rule = ({ turns }) => {
  for (let index = 0; index <= turns.length; index++) {
    const calls = blocksOf("call", turns[index - 1]).map((call) => call.id);
    const results = blocksOf("result", turns[index]).map((result) => result.id);
    const unanswered = calls.find((id) => !results.includes(id));
    if (unanswered !== undefined) return `The tool call ${unanswered} has no result in the next message.`;
    if (results.length > calls.length) return "A tool result has no call in the previous message.";
  }
  return false;
};

const noBlankText: Rule = ({ system, turns }) => {
  const blocks = [...blocksOf("text", ...turns), ...blocksOf("result", ...turns)];
  const isBlank = [...system, ...blocks.map((block) => block.text)].some((text) => text.trim() === "");
  return (isBlank || turns.some((turn) => turn.blocks.length === 0)) && "A content block is blank.";
};

const startsWithUser: Rule = ({ turns }) =>
  turns[0]?.role !== "user" && "A conversation must start with a user message.";

const rolesAlternate: Rule = ({ turns }) =>
  turns.some((turn, index) => turn.role === turns[index - 1]?.role) &&
  "A conversation must alternate between user and assistant roles.";

const toolHistoryHasTools: Rule = ({ tools, turns }) =>
  tools.length === 0 &&
  blocksOf("call", ...turns).length > 0 &&
  "Tools must be defined (toolConfig) when the messages hold tool calls or results.";

const inputsAreObjects: Rule = ({ turns }) =>
  blocksOf("call", ...turns).some(({ input }) => typeof input !== "object" || input === null || Array.isArray(input)) &&
  "A tool call's input must be a JSON object.";

const reasoningIsUnchanged: Rule = ({ turns }) =>
  blocksOf("reasoning", ...turns).some((block) => block.signature !== signatureOf(block.text)) &&
  "A reasoning block has an invalid signature.";

/** The tool calls that this server sent along with reasoning: by id, the prefix of the request that they answered. */
export type ReasonedCalls = ReadonlyMap<string, string>;

export function prefixOf({ system, tools, toolSchemas }: Conversation): string {
  return JSON.stringify([system, tools, toolSchemas]);
}

function reasoningComesBack(reasoned: ReasonedCalls): Rule {
  return ({ turns }) =>
    turns.some(
      (turn) => blocksOf("call", turn).some((call) => reasoned.has(call.id)) && turn.blocks[0]?.type !== "reasoning",
    ) && "An assistant message with tool calls must start with its reasoning block.";
}

/** Claude binds its thinking to the system message and the tools that it saw. */
function prefixIsUnchanged(reasoned: ReasonedCalls): Rule {
  return (conversation) =>
    blocksOf("call", ...conversation.turns).some(
      ({ id }) => reasoned.has(id) && reasoned.get(id) !== prefixOf(conversation),
    ) && "The thinking block is bound to a different conversation: the system prompt or the tools differ.";
}

function firstCallIsSigned(reasoned: ReasonedCalls): Rule {
  return ({ turns }) =>
    turns.some((turn) => {
      const [first] = blocksOf("call", turn);
      return first && reasoned.has(first.id) && !/^[\w+/]{43}=$/.test(first.signature ?? "");
    }) && "Function call is missing its signature in functionCall parts.";
}

const wellFormedText: Rule = (conversation) =>
  /(?<!\\)\\ud[89a-f]/.test(JSON.stringify(conversation)) &&
  "The request body is not valid JSON: no low surrogate in string.";

export function firstBrokenRule(
  format: WireFormat["name"],
  conversation: Conversation,
  reasoned: ReasonedCalls,
): string | undefined {
  const everywhere = [
    hasMessages,
    legalToolNames,
    distinctTools,
    distinctCallIds,
    callsHaveResults,
    wellFormedText,
    noTopLevelUnion,
    onlyUsersSendFiles,
  ];
  const openai = [...everywhere, arraysHaveItems, strictIsClosed];
  const claude = [
    ...everywhere,
    noBlankText,
    startsWithUser,
    toolHistoryHasTools,
    inputsAreObjects,
    reasoningIsUnchanged,
    reasoningComesBack(reasoned),
    prefixIsUnchanged(reasoned),
  ];
  const rules = {
    openai,
    responses: [...openai, reasoningIsUnchanged, reasoningComesBack(reasoned)],
    anthropic: claude,
    bedrock: [...claude, rolesAlternate, bedrockTakesFiles],
    gemini: [...everywhere, arraysHaveItems, noBlankText, inputsAreObjects, firstCallIsSigned(reasoned)],
  }[format];
  return rules.map((rule) => rule(conversation)).find((fault) => fault !== false);
}
