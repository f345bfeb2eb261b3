import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { ConnectionOf } from "../connection.ts";
import { type Binding, clientSettings, type Target } from "./binding.ts";

export function bindOpenAiCompatible(
  connection: ConnectionOf<"openai-compatible">,
  { model, maxTokens, effort, fetch }: Target,
): Binding {
  const settings = clientSettings(connection, connection.baseUrl, fetch);
  return {
    model: createOpenAICompatible({ ...settings, name: "compatible", includeUsage: true }).chatModel(model),
    options: { maxOutputTokens: maxTokens, providerOptions: { compatible: { reasoningEffort: effort } } },
  };
}
