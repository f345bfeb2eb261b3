import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import type { ConnectionOf } from "../connection.ts";
import { type Binding, clientSettings, type Target } from "./binding.ts";
import { atLeastLow, claudeThinking } from "./claude-thinking.ts";

export async function bindBedrock(
  connection: ConnectionOf<"bedrock">,
  target: Target,
  signal: AbortSignal,
): Promise<Binding> {
  const region = connection.region ?? (process.env.AWS_REGION || "us-east-1");
  const settings = { ...clientSettings(connection, connection.baseUrl ?? endpointOf(region), target.fetch), region };
  const options = callOptions(target);
  if (connection.apiKey !== undefined) return { model: createAmazonBedrock(settings)(target.model), options };

  const { findAwsCredentials } = await import("./aws-credentials.ts");
  const credentials = await findAwsCredentials(signal);
  return {
    model: createAmazonBedrock({ ...settings, credentialProvider: async () => credentials })(target.model),
    options,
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

function callOptions(target: Target): Binding["options"] {
  const { model, maxTokens, effort } = target;
  if (effort === undefined) return { maxOutputTokens: maxTokens };
  if (!model.includes("anthropic")) {
    const reasoningConfig = { type: "enabled", maxReasoningEffort: atLeastLow(effort) };
    return { maxOutputTokens: maxTokens, providerOptions: { bedrock: { reasoningConfig } } };
  }
  const claude = claudeThinking(target);
  const reasoningConfig = { ...claude.thinking, maxReasoningEffort: claude.effort };
  return { maxOutputTokens: claude.maxOutputTokens, providerOptions: { bedrock: { reasoningConfig } } };
}
