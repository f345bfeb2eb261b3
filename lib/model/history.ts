import type { LanguageModelV3Message, LanguageModelV3Prompt, LanguageModelV3ToolCallPart } from "@ai-sdk/provider";
import { parseJsonObject } from "./json-object.ts";
import { decodeReplay } from "./replay.ts";
import { type AssistantMessage, type Message, type ModelRequest, offeredTools, type ToolCall } from "./request.ts";
import {
  BLANK_MESSAGE,
  BLANK_TOOL_RESULT,
  BROKEN_ARGUMENTS_KEY,
  isBlank,
  NAMELESS_TOOL,
  orStandIn,
  toolCallAsText,
  toolResultAsText,
} from "./stand-ins.ts";

type AssistantContent = Extract<LanguageModelV3Message, { role: "assistant" }>["content"];

/** The conversation in a form that the strictest provider, Bedrock, accepts. Every provider gets the same one. */
export function toPrompt(request: ModelRequest): LanguageModelV3Prompt {
  const { system = "" } = request;
  // Bedrock refuses tool history unless tools are on offer, and has no way to offer tools yet forbid them.
  const messages = offeredTools(request).length > 0 ? request.messages : request.messages.map(withToolsAsText);
  const conversation = joinUserMessages(messages).map(toSdkMessage);
  return isBlank(system) ? conversation : [{ role: "system", content: system }, ...conversation];
}

function withToolsAsText(message: Message): Message {
  switch (message.role) {
    case "user":
      return message;
    case "assistant":
      return {
        role: "assistant",
        text: paragraphs([message.text, ...message.toolCalls.map(toolCallAsText)]),
        toolCalls: [],
      };
    case "tool":
      return { role: "user", text: paragraphs(message.results.map(toolResultAsText)) };
  }
}

/** Many chat templates, like Bedrock, insist that roles alternate. */
function joinUserMessages(messages: Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (message.role === "user" && last?.role === "user") {
      joined[joined.length - 1] = { role: "user", text: paragraphs([last.text, message.text]) };
    } else {
      joined.push(message);
    }
  }
  return joined;
}

function toSdkMessage(message: Message): LanguageModelV3Message {
  switch (message.role) {
    case "user":
      return { role: "user", content: [{ type: "text", text: orStandIn(message.text, BLANK_MESSAGE) }] };
    case "assistant":
      return { role: "assistant", content: assistantContent(message) };
    case "tool":
      return {
        role: "tool",
        content: message.results.map((result) => ({
          type: "tool-result",
          toolCallId: result.id,
          toolName: legalToolName(result.name),
          output: { type: result.isError ? "error-text" : "text", value: orStandIn(result.text, BLANK_TOOL_RESULT) },
        })),
      };
  }
}

function assistantContent({ text, toolCalls, replay }: AssistantMessage): AssistantContent {
  if (toolCalls.length === 0) return [{ type: "text", text: orStandIn(text, BLANK_MESSAGE) }];

  const { reasoning, thoughtSignatures } = decodeReplay(replay);
  const signatures = new Map(Object.entries(thoughtSignatures));
  const reasoningAfter = (calls: number): AssistantContent =>
    reasoning
      .filter((block) => block.afterCalls === calls)
      .map((block) => ({ type: "reasoning", text: block.text, providerOptions: block.metadata }));

  const content = reasoningAfter(0);
  if (!isBlank(text)) content.push({ type: "text", text });
  for (const [index, call] of toolCalls.entries()) {
    content.push(toolCallPart(call, signatures.get(call.id)), ...reasoningAfter(index + 1));
  }
  return content;
}

function toolCallPart(call: ToolCall, thoughtSignature: string | undefined): LanguageModelV3ToolCallPart {
  return {
    type: "tool-call",
    toolCallId: call.id,
    toolName: legalToolName(call.name),
    input: isBlank(call.arguments)
      ? {}
      : (parseJsonObject(call.arguments) ?? { [BROKEN_ARGUMENTS_KEY]: call.arguments }),
    ...(thoughtSignature !== undefined && { providerOptions: { google: { thoughtSignature } } }),
  };
}

/** A model may invent a tool name that its own provider then refuses to read back. */
function legalToolName(name: string): string {
  return orStandIn(name.replace(/[^\w-]/g, "_").slice(0, 64), NAMELESS_TOOL);
}

function paragraphs(texts: string[]): string {
  return texts.filter((text) => !isBlank(text)).join("\n\n");
}
