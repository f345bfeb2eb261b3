import type { LanguageModelV3, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { RemoteConnection } from "../connection.ts";
import type { Exchange } from "../exchange.ts";
import type { Plan } from "../plan.ts";
import type { SchemaDialect } from "../tool-schema.ts";
import type { Fetch } from "../transport.ts";

export type Target = { model: string; plan: Plan; exchange: Exchange };

export type Binding = {
  model: LanguageModelV3;
  options: { maxOutputTokens?: number; providerOptions?: SharedV3ProviderOptions };
  schemaDialect: SchemaDialect;
  toolOptions?: { strict: boolean };
  /** Marks the message up to which a conversation is to be cached, where the provider must be asked. */
  cacheMarker?: SharedV3ProviderOptions;
  pdfOptions?: SharedV3ProviderOptions;
  /** Secrets that the call carries besides the connection's own, for redaction. */
  secrets?: string[];
};

export type ClientSettings = {
  baseURL: string;
  apiKey: string;
  headers?: Record<string, string>;
  fetch: Fetch;
};

/**
 * The libraries fill a missing key or URL from the environment, which would send this machine's key to a connection's
 * URL, or a connection's key to this machine's URL. So both are always given, the key as "" if there is none.
 */
export function clientSettings(
  { apiKey = "", headers }: RemoteConnection,
  baseURL: string,
  fetch: Fetch,
): ClientSettings {
  return { baseURL, apiKey, headers, fetch };
}
