import type { ConnectionOf } from "../connection.ts";
import type { Plan } from "../plan.ts";
import { strictSchema } from "../strict-schema.ts";
import type { Fetch } from "../transport.ts";
import { type ClientSettings, clientSettings } from "./binding.ts";

/** The types that speak Chat Completions and Responses. They differ only in their URL and their key's header. */
export type OpenAiConnection = ConnectionOf<"openai" | "openai-compatible" | "azure">;

export function endpointOf(connection: OpenAiConnection, fetch: Fetch): ClientSettings {
  if (connection.type !== "azure") {
    return clientSettings(connection, connection.baseUrl ?? "https://api.openai.com/v1", fetch);
  }
  const resource = connection.baseUrl.replace(/(\/openai(\/v1)?)?\/*$/, "");
  const headers = { "api-key": connection.apiKey ?? "", ...connection.headers };
  return { baseURL: `${resource}/openai/v1`, apiKey: "", headers, fetch };
}

/** OpenAI's strict mode rejects a schema with a free-form part, so such a schema is sent only as guidance. */
export function isStrict({ responseSchema }: Plan): boolean {
  return responseSchema !== undefined && strictSchema(responseSchema) !== undefined;
}
