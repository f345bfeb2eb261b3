import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { Exchange } from "./exchange.ts";
import { CallFailed } from "./outcome.ts";

/** Converts a non-streamed reply to stream parts, so that `readReply` applies the same rules to both. */
export async function* partsOfWholeReply(
  model: LanguageModelV3,
  options: LanguageModelV3CallOptions,
  exchange: Exchange,
): AsyncGenerator<LanguageModelV3StreamPart> {
  const reply = await Promise.resolve(model.doGenerate(options)).catch((error: unknown) => {
    throw exchange.isUnstreamed ? notAReply() : error;
  });
  yield { type: "stream-start", warnings: reply.warnings };
  yield { type: "raw", rawValue: reply.response?.body };
  for (const [index, part] of reply.content.entries()) {
    const id = String(index);
    if (part.type === "text" || part.type === "reasoning") {
      yield { type: `${part.type}-delta`, id, delta: part.text, providerMetadata: part.providerMetadata };
    }
    if (part.type === "tool-call") yield* [{ type: "tool-input-delta", id, delta: part.input } as const, part];
  }
  yield { type: "finish", finishReason: reply.finishReason, usage: reply.usage };
}

/** Not transient: if the library can't parse a complete body, a retry would fail the same way. */
function notAReply(): CallFailed {
  const message =
    "The provider answered with JSON that is not a model's reply: check the connection's type and baseUrl.";
  return new CallFailed({ type: "refused", code: "provider_refused", message });
}
