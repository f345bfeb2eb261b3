import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import type { ConnectionOf } from "../connection.ts";
import { knownAs } from "../known-models.ts";
import type { Plan } from "../plan.ts";
import { type Binding, clientSettings, type Target } from "./binding.ts";
import { atLeastLow, claudeThinking } from "./thinking.ts";

export async function bindBedrock(
  connection: ConnectionOf<"bedrock">,
  { model, plan, exchange }: Target,
): Promise<Binding> {
  const region = connection.region ?? (process.env.AWS_REGION || "us-east-1");
  const settings = { ...clientSettings(connection, connection.baseUrl ?? endpointOf(region), exchange.fetch), region };
  const isClaude = /anthropic|claude/.test(knownAs(connection, model));
  const family = isClaude ? ({ modelFamily: "anthropic" } as const) : {};
  const binding = {
    options: callOptions(plan, isClaude),
    schemaDialect: "anthropic",
    cacheMarker: { bedrock: { cachePoint: { type: "default" } } },
    ...(plan.citations && { pdfOptions: { bedrock: { citations: { enabled: true } } } }),
  } as const;
  if (connection.apiKey !== undefined) return { ...binding, model: createAmazonBedrock(settings)(model, family) };

  const { findAwsCredentials } = await import("./aws-credentials.ts");
  const credentials = await findAwsCredentials(exchange.signal);
  return {
    ...binding,
    model: createAmazonBedrock({ ...settings, credentialProvider: async () => credentials })(model, family),
    // AWS answers a bad signature by quoting the signed request, session token and all.
    secrets: [credentials.secretAccessKey, credentials.sessionToken].filter((secret) => secret !== undefined),
  };
}

function endpointOf(region: string): string {
  const domain = region.startsWith("cn-")
    ? "amazonaws.com.cn"
    : region.startsWith("eusc-")
      ? "amazonaws.eu"
      : "amazonaws.com";
  return `https://bedrock-runtime.${region}.${domain}`;
}

function callOptions(plan: Plan, isClaude: boolean): Binding["options"] {
  const { effort } = plan.settings;
  if (effort === undefined) return {};
  if (!isClaude) {
    const reasoningConfig = { type: "enabled", maxReasoningEffort: atLeastLow(effort) };
    return { providerOptions: { bedrock: { reasoningConfig } } };
  }
  const claude = claudeThinking(plan);
  const reasoningConfig = { ...claude.thinking, maxReasoningEffort: claude.effort };
  return { maxOutputTokens: claude.maxOutputTokens, providerOptions: { bedrock: { reasoningConfig } } };
}
