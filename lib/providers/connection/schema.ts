import { z } from "zod";
import { actorSchema } from "../../store/record.ts";
import { type ModelConnection, modelConnectionSchemas } from "../model/connection.ts";
import { splitQuery, type ToolConnection, toolConnectionSchemas } from "../tool/connection.ts";
import { otlpConnectionSchema } from "./otlp.ts";
import { webhookConnectionSchema } from "./webhook.ts";

export const connectionSchema = z
  .discriminatedUnion("type", [
    ...modelConnectionSchemas,
    ...toolConnectionSchemas,
    webhookConnectionSchema,
    otlpConnectionSchema,
  ])
  .meta({ id: "NewConnection" });
export type Connection = z.infer<typeof connectionSchema>;

export const MODEL_TYPES: ReadonlySet<string> = new Set(
  modelConnectionSchemas.map((schema) => schema.shape.type.value),
);

export const TOOL_TYPES: ReadonlySet<string> = new Set(toolConnectionSchemas.map((schema) => schema.shape.type.value));

export function isModelConnection(connection: Connection): connection is ModelConnection {
  return MODEL_TYPES.has(connection.type);
}

export function isToolConnection(connection: Connection): connection is ToolConnection {
  return TOOL_TYPES.has(connection.type);
}

export const connectionSecretsSchema = z.object({
  apiKey: z.string().optional(),
  secret: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  /** The query string of an MCP server's URL, without the `?`. */
  query: z.string().optional(),
});
export type ConnectionSecrets = z.infer<typeof connectionSecretsSchema>;

export const connectionSettingsSchema = z.looseObject({
  type: z.string(),
  baseUrl: z.string().optional(),
  region: z.string().optional(),
});
export type ConnectionSettings = z.infer<typeof connectionSettingsSchema>;

export const connectionViewSchema = connectionSettingsSchema
  .extend({
    name: z.string(),
    hasApiKey: z.boolean(),
    hasSecret: z.boolean().optional().describe("True for a webhook, or an OAuth client"),
    hasQuery: z.boolean().optional().describe("True if an MCP server's URL has a query, which baseUrl leaves out"),
    headerNames: z.array(z.string()),
    envNames: z.array(z.string()).optional().describe("The variables that a program is given"),
    preset: z.boolean().describe("True if it comes from the backend's environment, and isn't stored"),
    updatedAt: z.string().optional(),
    updatedBy: actorSchema.optional(),
  })
  .meta({
    id: "Connection",
    description:
      "A connection as it was put, less its key, its secret, its URL's query, and the values of its headers and variables",
  });
export type ConnectionView = z.infer<typeof connectionViewSchema>;

export function splitSecrets(connection: Connection): { settings: ConnectionSettings; secrets: ConnectionSecrets } {
  const {
    apiKey: _apiKey,
    secret: _secret,
    headers: _headers,
    env: _env,
    ...settings
  } = connectionSettingsSchema.parse(connection);
  // `url` is stored as `baseUrl` too, so that changing it requires the secret to be given again.
  if (connection.type === "webhook") settings.baseUrl ??= connection.url;
  const secrets = connectionSecretsSchema.parse(connection);
  if (connection.type !== "mcp" || connection.baseUrl === undefined) return { settings, secrets };
  const { url, query } = splitQuery(connection.baseUrl);
  return { settings: { ...settings, baseUrl: url }, secrets: query === undefined ? secrets : { ...secrets, query } };
}

export function joinSecrets(settings: ConnectionSettings, { query, ...secrets }: ConnectionSecrets): Connection {
  return connectionSchema.parse({ ...settings, ...secrets, ...(query && { baseUrl: `${settings.baseUrl}?${query}` }) });
}
