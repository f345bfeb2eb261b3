import {
  APICallError,
  InvalidResponseDataError,
  type LanguageModelV3FinishReason,
  type LanguageModelV3StreamPart,
  type SharedV3Warning,
  TypeValidationError,
} from "@ai-sdk/provider";
import { z } from "zod";
import { pace } from "../../base/pace.ts";
import type { Exchange } from "./exchange.ts";
import { failureOfStream, failureOfUnknownEvent } from "./failure.ts";
import { CallFailed, DeclinedInStream, type FinishReason, type Reply } from "./outcome.ts";
import type { Tokens } from "./price.ts";
import { ReplyBuilder } from "./reply-builder.ts";
import type { Message } from "./request.ts";
import { tokensOf } from "./tokens.ts";

/** A reply before it is priced. `tokens` is undefined where the provider reported none. */
export type StreamedReply = Pick<Reply, "text" | "toolCalls" | "replay" | "finishReason"> & {
  tokens: Tokens | undefined;
  warnings: SharedV3Warning[];
};

/** How Messages, Responses, Bedrock and Gemini end a stream. The `[DONE]` of Chat Completions never gets this far. */
const lastEventSchema = z.union([
  z.object({ type: z.enum(["message_stop", "response.completed", "response.incomplete"]) }),
  z.object({ metadata: z.object({ metrics: z.object({}) }) }),
  z.object({ candidates: z.array(z.object({ finishReason: z.string().min(1) })).min(1), usageMetadata: z.object({}) }),
]);

/** Finish reasons with which gateways and servers report their own failure, or a tool call that they couldn't read. */
const FAILED = /error|abort|insufficient_system_resource|malformed|unexpected_tool_call/i;
const OUT_OF_ROOM = /^(model_context_window_exceeded|model_length|max_tokens)$/i;

/** Reads a stream to its end. Throws if it stops early, so that a partial reply is never taken as complete. */
export async function readReply(
  stream: AsyncIterable<LanguageModelV3StreamPart>,
  history: Message[],
  exchange: Exchange,
  onText?: (text: string) => void,
): Promise<StreamedReply> {
  const builder = new ReplyBuilder(history);
  let warnings: SharedV3Warning[] = [];
  let event: unknown;
  for await (const part of stream) {
    await pace();
    builder.add(part);
    exchange.sawEvent(builder.hasOutput() || (part.type === "raw" && hasFinishReason(part.rawValue)));
    if (part.type === "text-delta") onText?.(part.delta);
    if (part.type === "stream-start") warnings = part.warnings;
    if (part.type === "raw") {
      event = part.rawValue;
      if (isLastEvent(event)) exchange.sawLastEvent();
    }
    if (part.type === "error" && !lacksFinishReason(part.error)) {
      // Any other `Error` is the library's own, about an event that it couldn't read.
      const isFromProvider = !(part.error instanceof Error) || APICallError.isInstance(part.error);
      if (!isFromProvider && exchange.streamError !== undefined) break;
      if (TypeValidationError.isInstance(part.error)) throw new CallFailed(failureOfUnknownEvent(event));
      const Failed = isFromProvider && !builder.hasBegun() ? DeclinedInStream : CallFailed;
      throw new Failed(failureOfStream(part.error, event));
    }
    if (part.type === "finish" && isFinished(part.finishReason, exchange, builder)) {
      const finishReason = toFinishReason(part.finishReason, builder.callsTools());
      return { ...builder.content(), finishReason, tokens: tokensOf(part.usage), warnings };
    }
  }
  const { streamError = "the stream ended before the model finished" } = exchange;
  throw streamError instanceof CallFailed ? streamError : new CallFailed(failureOfStream(streamError));
}

const finishingChunkSchema = z.object({ choices: z.array(z.object({ finish_reason: z.string().optional() })) });

function hasFinishReason(event: unknown): boolean {
  return finishingChunkSchema.safeParse(event).data?.choices[0]?.finish_reason !== undefined;
}

function isLastEvent(event: unknown): boolean {
  // Most events are Chat Completions chunks. Checking for `choices` first avoids a failing parse for each.
  return (
    typeof event === "object" && event !== null && !("choices" in event) && lastEventSchema.safeParse(event).success
  );
}

/** The OpenAI-compatible library reports this as an error, just before its finish. */
function lacksFinishReason(error: unknown): boolean {
  return InvalidResponseDataError.isInstance(error) && error.message.includes("without a finish reason");
}

/** The SDK emits a finish even for a truncated stream. A real one has a reason, or the server's end marker. */
function isFinished({ unified, raw }: LanguageModelV3FinishReason, exchange: Exchange, builder: ReplyBuilder): boolean {
  if (raw !== undefined && FAILED.test(raw)) throw new CallFailed(failureOfStream(`its finish reason was "${raw}"`));
  const isNamed = unified !== "other" && unified !== "error";
  return raw !== undefined || (exchange.isComplete && (isNamed || !builder.isEmpty()));
}

function toFinishReason({ unified, raw }: LanguageModelV3FinishReason, callsTools: boolean): FinishReason {
  if (unified === "length" || OUT_OF_ROOM.test(raw ?? "")) return "length";
  if (unified === "content-filter") return "content_filter";
  // Several compatible servers say "stop" after a tool call.
  if (callsTools) return "tool_calls";
  return unified === "stop" || raw === undefined ? "stop" : "other";
}
