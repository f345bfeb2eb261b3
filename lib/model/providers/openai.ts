import { createOpenAI } from "@ai-sdk/openai";
import type { ConnectionOf } from "../connection.ts";
import { type Binding, clientSettings, type Target } from "./binding.ts";

/** Chat Completions rather than Responses, because it is all that many proxies speak. */
export function bindOpenAi(connection: ConnectionOf<"openai">, { model, maxTokens, effort, fetch }: Target): Binding {
  return {
    model: createOpenAI(clientSettings(connection, connection.baseUrl ?? "https://api.openai.com/v1", fetch)).chat(
      model,
    ),
    options: { maxOutputTokens: maxTokens, providerOptions: { openai: { reasoningEffort: effort } } },
  };
}
