/** The connections that the usual environment variables give. Nothing is contacted until a protocol names one. */
export function presetConnections(env: NodeJS.ProcessEnv): Map<string, unknown> {
  const presets = new Map<string, unknown>([
    ["bedrock", { type: "bedrock" }],
    ["ollama", { type: "openai-compatible", baseUrl: "http://127.0.0.1:11434/v1" }],
  ]);
  for (const type of ["openai", "anthropic", "gemini"]) {
    const apiKey = env[`${type.toUpperCase()}_API_KEY`];
    const baseUrl = env[`${type.toUpperCase()}_BASE_URL`];
    if (apiKey) presets.set(type, { type, apiKey, ...(baseUrl && { baseUrl }) });
  }
  return presets;
}
