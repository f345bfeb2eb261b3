import {
  InvalidResponseDataError,
  type LanguageModelV3FinishReason,
  type LanguageModelV3StreamPart,
  type LanguageModelV3ToolCall,
  type LanguageModelV3Usage,
} from "@ai-sdk/provider";
import { z } from "zod";
import { failureOfStream } from "./failure.ts";
import { CallFailed, DeclinedInStream, type Failure, type FinishReason, type Reply } from "./outcome.ts";
import type { Tokens } from "./price.ts";
import { encodeReplay, type Replay } from "./replay.ts";
import type { Message, ToolCall } from "./request.ts";

export const MAX_REPLY_BYTES = 2 * 1024 * 1024;

export const REPLY_TOO_LARGE: Failure = {
  type: "refused",
  code: "reply_too_large",
  message: "The model's reply passed the limit of 2 MB. Ask for less, or lower maxTokens.",
};

/** Gateways to Claude report cache writes here, which the SDK's OpenAI-compatible provider doesn't read. */
const rawCacheWrites = z
  .object({ prompt_tokens_details: z.object({ cache_write_tokens: z.number() }) })
  .transform((usage) => usage.prompt_tokens_details.cache_write_tokens);

/** A reply before it is priced. `tokens` is undefined where the provider reported none. */
export type StreamedReply = Omit<Reply, "type" | "usage"> & { tokens: Tokens | undefined };

type ReasoningPart = Extract<LanguageModelV3StreamPart, { type: `reasoning-${string}` }>;
type ReasoningBlock = Replay["reasoning"][number];

/**
 * Reads a stream to its finish. Anything less throws, so that no caller can take part of a reply for the whole.
 * `arrivedWhole` says whether the response itself showed that nothing is missing.
 */
export async function readReply(
  stream: AsyncIterable<LanguageModelV3StreamPart>,
  history: Message[],
  arrivedWhole: () => boolean,
): Promise<StreamedReply> {
  const draft = new Draft(history);
  let event: unknown;
  for await (const part of stream) {
    if (part.type === "raw") event = part.rawValue;
    if (part.type === "error" && !lacksFinishReason(part.error)) {
      // An `Error` is the library's or the network's; anything else is the provider's own event.
      const Failed = draft.hasBegun() || part.error instanceof Error ? CallFailed : DeclinedInStream;
      throw new Failed(failureOfStream(part.error, event));
    }
    if (part.type === "finish") {
      // The SDK makes up a finish for a stream that merely stops. A real one has a reason, or came whole.
      if (part.finishReason.raw !== undefined) return draft.finish(part.finishReason, part.usage);
      if (arrivedWhole() && !draft.isEmpty()) return draft.finish({ unified: "stop", raw: undefined }, part.usage);
    }
    draft.add(part);
  }
  throw new CallFailed(failureOfStream("the stream ended before the model finished"));
}

/** The OpenAI-compatible library reports this as an error, just before its finish. */
function lacksFinishReason(error: unknown): boolean {
  return InvalidResponseDataError.isInstance(error) && error.message.includes("without a finish reason");
}

class Draft {
  private text = "";
  private bytes = 0;
  private readonly toolCalls: ToolCall[] = [];
  private readonly replay: Replay = { reasoning: [], thoughtSignatures: {} };
  private readonly openReasoning = new Map<string, ReasoningBlock>();
  private readonly usedIds: Set<string>;

  constructor(history: Message[]) {
    const earlierCalls = history.flatMap((message) => (message.role === "assistant" ? message.toolCalls : []));
    this.usedIds = new Set(earlierCalls.map((call) => call.id));
  }

  add(part: LanguageModelV3StreamPart): void {
    if ("delta" in part) this.count(part.delta);
    switch (part.type) {
      case "text-delta":
        this.text += part.delta;
        break;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        this.addReasoning(part);
        break;
      case "tool-call":
        this.addToolCall(part);
        break;
    }
  }

  hasBegun(): boolean {
    return this.bytes > 0 || this.openReasoning.size > 0 || !this.isEmpty();
  }

  isEmpty(): boolean {
    return this.text === "" && this.toolCalls.length === 0;
  }

  finish(reason: LanguageModelV3FinishReason, usage: LanguageModelV3Usage): StreamedReply {
    const callsTools = this.toolCalls.length > 0;
    const replay = callsTools ? encodeReplay(this.replay) : undefined;
    return {
      text: this.text,
      toolCalls: this.toolCalls,
      ...(replay !== undefined && { replay }),
      finishReason: toFinishReason(reason, callsTools),
      tokens: toTokens(usage),
    };
  }

  private count(delta: string): void {
    this.bytes += Buffer.byteLength(delta);
    if (this.bytes > MAX_REPLY_BYTES) throw new CallFailed(REPLY_TOO_LARGE);
  }

  private addReasoning(part: ReasoningPart): void {
    let block = this.openReasoning.get(part.id);
    if (block === undefined) {
      block = { text: "", metadata: {}, afterCalls: this.toolCalls.length };
      this.openReasoning.set(part.id, block);
      this.replay.reasoning.push(block);
    }
    Object.assign(block.metadata, part.providerMetadata);
    if (part.type === "reasoning-delta") block.text += part.delta;
    if (part.type === "reasoning-end") this.openReasoning.delete(part.id);
  }

  private addToolCall(part: LanguageModelV3ToolCall): void {
    const id = this.claimId(part.toolCallId);
    this.toolCalls.push({ id, name: part.toolName, arguments: part.input });
    for (const { thoughtSignature } of Object.values(part.providerMetadata ?? {})) {
      if (typeof thoughtSignature === "string") this.replay.thoughtSignatures[id] = thoughtSignature;
    }
  }

  /** Some servers give every call the same id, or none, and a result finds its call by id alone. */
  private claimId(proposed: string): string {
    let id = proposed;
    for (let n = 1; id.trim() === "" || this.usedIds.has(id); n++) id = `call_${n}`;
    this.usedIds.add(id);
    return id;
  }
}

function toFinishReason({ unified, raw }: LanguageModelV3FinishReason, callsTools: boolean): FinishReason {
  if (unified === "length" || raw === "model_context_window_exceeded") return "length";
  if (unified === "content-filter") return "content_filter";
  // Several compatible servers say "stop" after a tool call.
  if (callsTools) return "tool_calls";
  return unified === "stop" ? "stop" : "other";
}

function toTokens({ inputTokens: input, outputTokens: output, raw }: LanguageModelV3Usage): Tokens | undefined {
  // No real call reads nothing: zeros are how some proxies say that they didn't count.
  if (!input.total && !output.total) return undefined;
  return {
    inputTokens: whole(input.total),
    outputTokens: whole(output.total),
    cacheReadTokens: whole(input.cacheRead),
    cacheWriteTokens: whole(input.cacheWrite ?? rawCacheWrites.safeParse(raw).data),
    reasoningTokens: whole(output.reasoning),
  };
}

function whole(count = 0): number {
  return Math.max(0, Math.round(count));
}
