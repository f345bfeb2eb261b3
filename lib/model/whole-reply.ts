import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { CallFailed } from "./outcome.ts";

/** A reply that came whole, as the parts of a stream, so that one reader holds both to the same rules. */
export async function* partsOfWholeReply(
  model: LanguageModelV3,
  options: LanguageModelV3CallOptions,
): AsyncGenerator<LanguageModelV3StreamPart> {
  const { content, finishReason, usage } = await Promise.resolve(model.doGenerate(options)).catch(notAReply);
  for (const [index, part] of content.entries()) {
    const id = String(index);
    if (part.type === "text") yield { type: "text-delta", id, delta: part.text };
    if (part.type === "reasoning") {
      yield { type: "reasoning-delta", id, delta: part.text, providerMetadata: part.providerMetadata };
    }
    if (part.type === "tool-call") yield* [{ type: "tool-input-delta", id, delta: part.input } as const, part];
  }
  yield { type: "finish", finishReason, usage };
}

/** The body arrived complete, so asking again would only bring another like it. */
function notAReply(): never {
  const message =
    "The provider answered with JSON that is not a model's reply: check the connection's type and baseUrl.";
  throw new CallFailed({ type: "refused", code: "provider_refused", message });
}
