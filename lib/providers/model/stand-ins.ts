import type { ToolCall, ToolResult } from "./request.ts";

// Every word that this layer adds to what a model reads. Each replaces something that a provider would refuse.

export const BLANK_MESSAGE = "(empty)";

export const BLANK_TOOL_RESULT = "(no output)";

/** The key under which arguments that aren't a JSON object go back to the model. */
export const BROKEN_ARGUMENTS_KEY = "invalid_arguments";

export const NAMELESS_TOOL = "unnamed";

export function toolCallAsText(call: ToolCall): string {
  return `[Called ${call.name} with ${call.arguments}]`;
}

export function toolResultAsText(result: ToolResult): string {
  return `[${result.isError ? "Error from" : "Result of"} ${result.name}]\n${orStandIn(result.text, BLANK_TOOL_RESULT)}`;
}

export function orStandIn(text: string, standIn: string): string {
  return isBlank(text) ? standIn : text;
}

export function isBlank(text: string): boolean {
  return text.trim() === "";
}
