import { redactFailure, redactReply, secretsOf } from "../../model/redaction.ts";
import { NO_USAGE } from "../../store/usage.ts";
import type { McpConnection } from "../connection.ts";

// A tool server's words are held to the same two rules as a provider's: one for replies, and one for errors.

export function redactText(connection: McpConnection, text: string): string {
  return redactReply({ type: "reply", text, toolCalls: [], finishReason: "stop", usage: NO_USAGE }, secrets(connection))
    .text;
}

/** Also cuts the message short. */
export function redactError(connection: McpConnection, message: string): string {
  return redactFailure({ type: "transient", message }, secrets(connection)).message;
}

function secrets({ baseUrl, apiKey, headers }: McpConnection): string[] {
  return secretsOf({ type: "openai-compatible", baseUrl, apiKey, headers });
}
