import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { toPrompt } from "./history.ts";
import type { Plan } from "./plan.ts";
import type { Binding } from "./providers/binding.ts";
import { type ModelRequest, offeredTools } from "./request.ts";
import { strictSchema } from "./strict-schema.ts";
import { toolSchemaFor } from "./tool-schema.ts";
import { wellFormed } from "./well-formed.ts";

export function callOptions(request: ModelRequest, plan: Plan, binding: Binding): LanguageModelV3CallOptions {
  const { temperature, topP, seed, stop, maxTokens } = plan.settings;
  const schema = plan.responseSchema && (strictSchema(plan.responseSchema) ?? plan.responseSchema);
  const tools = offeredTools(request).map(({ name, description, inputSchema }) => ({
    type: "function" as const,
    name,
    description,
    inputSchema: toolSchemaFor(binding.schemaDialect, inputSchema),
    ...binding.toolOptions,
  }));
  return wellFormed({
    prompt: toPrompt(request, plan, plan.cache ? binding.cacheMarker : undefined, binding.pdfOptions),
    maxOutputTokens: maxTokens,
    temperature,
    topP,
    seed,
    stopSequences: stop?.length ? stop : undefined,
    ...(tools.length > 0 && { tools }),
    ...(schema && { responseFormat: { type: "json", schema } }),
    ...binding.options,
  });
}
