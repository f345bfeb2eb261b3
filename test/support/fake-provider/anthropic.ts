import { z } from "zod";
import { fileBlock, IMAGE_TYPES, resultBlock } from "./files.ts";
import { pieces } from "./pieces.ts";
import { turnsWith } from "./transcript.ts";
import type { Block, WireFormat } from "./types.ts";

const texts = z.union([
  z.string().transform((text) => [text]),
  z.array(z.object({ type: z.literal("text"), text: z.string() }).transform((part) => part.text)),
]);

const text = z.object({ type: z.literal("text"), text: z.string() });

function file(type: string, mediaTypes: readonly string[]) {
  const source = z.strictObject({ type: z.literal("base64"), media_type: z.enum(mediaTypes), data: z.string() });
  return z.object({ type: z.literal(type), source }).transform((it) => fileBlock(it.source.media_type, it.source.data));
}

const image = file("image", IMAGE_TYPES);

const block = z.union([
  text,
  image,
  file("document", ["application/pdf"]),
  z
    .object({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() })
    .transform(({ thinking, signature }): Block => ({ type: "reasoning", text: thinking, signature })),
  z
    .object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() })
    .transform(({ id, name, input }): Block => ({ type: "call", id, name, input })),
  z
    .object({
      type: z.literal("tool_result"),
      tool_use_id: z.string(),
      content: z.union([z.string().transform((text): Block[] => [{ type: "text", text }]), z.array(text.or(image))]),
      is_error: z.boolean().default(false),
    })
    .transform((it) => resultBlock(it.tool_use_id, it.content, it.is_error)),
]);

const schema = z.record(z.string(), z.unknown());

const requestSchema = z
  .object({
    model: z.string(),
    stream: z.literal(true),
    max_tokens: z.int().positive(),
    thinking: z.object({ budget_tokens: z.int().min(1024).optional() }).optional(),
    system: texts.default([]),
    temperature: z.number().max(1).optional(),
    output_config: z.object({ format: z.object({ schema }).optional() }).optional(),
    tools: z.array(z.object({ name: z.string(), input_schema: schema })).default([]),
    messages: z.array(
      z.object({
        role: z.enum(["user", "assistant"]),
        content: z.union([z.string().transform((text): Block[] => [{ type: "text", text }]), z.array(block)]),
      }),
    ),
  })
  .refine((it) => (it.thinking?.budget_tokens ?? 0) < it.max_tokens, "max_tokens must be greater than budget_tokens");

const STOP_REASONS = { stop: "end_turn", length: "max_tokens", tool_calls: "tool_use", content_filter: "refusal" };

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const event = (type: string, fields: object = {}) =>
  Buffer.from(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);

export const anthropic: WireFormat = {
  name: "anthropic",
  path: /^\/v1\/messages$/,
  contentType: "text/event-stream",

  authenticate(_path, { "x-api-key": sent }, apiKey) {
    return sent === apiKey ? undefined : { status: 401, message: `invalid x-api-key: ${sent ?? "none"}` };
  },

  read(_path, body) {
    const { model, system, messages, tools, max_tokens, temperature, output_config } = requestSchema.parse(body);
    const turns = messages.map(({ role, content }) => ({ role, blocks: content }));
    return {
      model,
      system,
      turns,
      tools: tools.map((tool) => tool.name),
      toolSchemas: tools.map((tool) => tool.input_schema),
      maxTokens: max_tokens,
      temperature,
      responseSchema: output_config?.format?.schema,
      cacheMarkers: turnsWith("cache_control", body),
    };
  },

  content({ text, reasoning, toolCalls, usage }) {
    const blocks: { start: object; deltas: object[] }[] = [];
    if (reasoning) {
      const thoughts = pieces(reasoning.text).map((thinking) => ({ type: "thinking_delta", thinking }));
      const signature = { type: "signature_delta", signature: reasoning.signature };
      blocks.push({ start: { type: "thinking", thinking: "" }, deltas: [...thoughts, signature] });
    }
    if (text !== "") {
      const deltas = pieces(text).map((piece) => ({ type: "text_delta", text: piece }));
      blocks.push({ start: { type: "text", text: "" }, deltas });
    }
    for (const { id, name, arguments: json } of toolCalls) {
      const deltas = pieces(json).map((partial_json) => ({ type: "input_json_delta", partial_json }));
      blocks.push({ start: { type: "tool_use", id, name, input: {} }, deltas });
    }

    const { input = 0, cacheRead = 0, cacheWrite = 0 } = usage ?? {};
    const inputUsage = {
      input_tokens: input - cacheRead - cacheWrite,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
    };
    return [
      event("message_start", { message: { id: "msg_fake", role: "assistant", content: [], usage: inputUsage } }),
      event("ping"),
      ...blocks.flatMap(({ start, deltas }, index) => [
        event("content_block_start", { index, content_block: start }),
        ...deltas.map((delta) => event("content_block_delta", { index, delta })),
        event("content_block_stop", { index }),
      ]),
    ];
  },

  ending: ({ finishReason, usage }) => [
    event("message_delta", {
      delta: { stop_reason: STOP_REASONS[finishReason], stop_sequence: null },
      usage: { output_tokens: usage?.output ?? 0 },
    }),
    event("message_stop"),
  ],

  throttle: () => event("error", { error: { type: "overloaded_error", message: "Overloaded" } }),

  error: ({ status, code, message }) => ({
    body: { type: "error", error: { type: code ?? ERROR_TYPES[status] ?? "api_error", message } },
  }),
};
