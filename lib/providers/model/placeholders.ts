import type { ToolCall, ToolResult } from "./request.ts";

// All the text that this layer adds to a model's input. Most replace something that a provider would reject.

export const BLANK_MESSAGE = "(empty)";

export const BLANK_TOOL_RESULT = "(no output)";

/** The key under which arguments that aren't a JSON object go back to the model. */
export const BROKEN_ARGUMENTS_KEY = "invalid_arguments";

export const NAMELESS_TOOL = "unnamed";

export function toolCallAsText(call: ToolCall): string {
  return `[Called ${call.name} with ${call.arguments}]`;
}

export function toolResultAsText(result: ToolResult): string {
  return `[${result.isError ? "Error from" : "Result of"} ${result.name}]\n${orPlaceholder(result.text, BLANK_TOOL_RESULT)}`;
}

export function orPlaceholder(text: string, placeholder: string): string {
  return isBlank(text) ? placeholder : text;
}

export function isBlank(text: string): boolean {
  return text.trim() === "";
}

export const IMAGES_UNSEEN = "[The images of this result are left out, as you can't be shown them]";

/** Precedes a file, so that a prompt can refer to it. */
export function fileHeading(label: string): string {
  return `Attached as ${label}:`;
}
