import { createAnthropic } from "@ai-sdk/anthropic";
import type { ConnectionOf } from "../connection.ts";
import { type Binding, clientSettings, type Target } from "./binding.ts";
import { claudeThinking } from "./thinking.ts";

export function bindAnthropic(connection: ConnectionOf<"anthropic">, { model, plan, exchange }: Target): Binding {
  // Anthropic's own clients take the URL without /v1, and the AI SDK takes it with. Users paste either.
  const root = (connection.baseUrl ?? "https://api.anthropic.com").replace(/(\/v1)?\/*$/, "");
  const { maxOutputTokens, ...anthropic } = claudeThinking(plan);
  return {
    model: createAnthropic(clientSettings(connection, `${root}/v1`, exchange.fetch)).messages(model),
    options: { maxOutputTokens, providerOptions: { anthropic } },
    schemaDialect: "anthropic",
    cacheMarker: { anthropic: { cacheControl: { type: "ephemeral" } } },
  };
}
