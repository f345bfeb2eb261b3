import { createAzure } from "@ai-sdk/azure";
import type { ConnectionOf } from "../connection.ts";
import { type Binding, clientSettings, type Target } from "./binding.ts";

export function bindAzure(connection: ConnectionOf<"azure">, { model, maxTokens, effort, fetch }: Target): Binding {
  const resource = connection.baseUrl.replace(/(\/openai(\/v1)?)?\/*$/, "");
  // The model id is a deployment's name, which needn't say whether the model reasons. All models take
  // `max_completion_tokens`, and only those that reason are given an effort.
  const openai = {
    maxCompletionTokens: maxTokens,
    ...(effort !== undefined && { reasoningEffort: effort, forceReasoning: true }),
  };
  return {
    model: createAzure(clientSettings(connection, `${resource}/openai/v1`, fetch)).chat(model),
    options: { providerOptions: { openai } },
  };
}
