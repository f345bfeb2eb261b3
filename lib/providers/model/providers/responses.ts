import { createOpenAI } from "@ai-sdk/openai";
import type { Binding, Target } from "./binding.ts";
import { endpointOf, isStrict, type OpenAiConnection } from "./openai-endpoint.ts";
import { responsesRepair } from "./responses-repair.ts";

export function bindResponses(connection: OpenAiConnection, { model, plan, exchange }: Target): Binding {
  const { effort, temperature, topP } = plan.settings;
  const samples = temperature !== undefined || topP !== undefined;
  exchange.repair = responsesRepair(model);
  const openai = {
    // Nothing is stored at the provider: reasoning arrives encrypted, and is resent from the journal.
    store: false,
    include: plan.capabilities.efforts.length > 0 ? ["reasoning.encrypted_content"] : undefined,
    // The library would infer this from the model id, which may be an arbitrary deployment name.
    forceReasoning: effort !== undefined || (plan.capabilities.reasons && !samples),
    reasoningEffort: effort,
    strictJsonSchema: isStrict(plan),
  };
  return {
    model: createOpenAI(endpointOf(connection, exchange.fetch)).responses(model),
    options: { providerOptions: { openai } },
    schemaDialect: "openai",
    // Unlike Chat Completions, this API is strict by default, which makes every optional argument required.
    toolOptions: { strict: false },
  };
}
