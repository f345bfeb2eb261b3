import { EventStreamCodec } from "@smithy/eventstream-codec";
import { z } from "zod";
import { fileBlock, resultBlock } from "./files.ts";
import { pieces } from "./pieces.ts";
import { turnsWith } from "./transcript.ts";
import type { Block, FakeUsage, WireFormat } from "./types.ts";

const PATH = /^\/model\/([^/]+)\/converse(-stream)?$/;

const texts = z.array(z.object({ text: z.string() }).transform((part) => part.text));

const reasoningText = z.object({ text: z.string(), signature: z.string().optional() });
const toolUse = z.object({ toolUseId: z.string(), name: z.string(), input: z.unknown() });
const text = z.object({ text: z.string() }).transform(({ text }): Block => ({ type: "text", text }));
const source = z.strictObject({ bytes: z.string() });
const image = z
  .strictObject({ image: z.strictObject({ format: z.enum(["png", "jpeg", "gif", "webp"]), source }) })
  .transform(({ image: it }) => fileBlock(`image/${it.format}`, it.source.bytes));
const documentName = z.string().regex(/^( ?[A-Za-z0-9()[\]-])+$/);
const citations = z.strictObject({ enabled: z.boolean() }).optional();
const document = z
  .strictObject({ document: z.strictObject({ format: z.literal("pdf"), name: documentName, source, citations }) })
  .transform(({ document: it }) => fileBlock("application/pdf", it.source.bytes));
const toolResult = z.object({
  toolUseId: z.string(),
  content: z.array(text.or(image)),
  status: z.enum(["success", "error"]).optional(),
});

const block = z.union([
  text,
  image,
  document,
  z.object({ reasoningContent: z.object({ reasoningText }) }).transform(
    ({ reasoningContent: { reasoningText: it } }): Block => ({
      type: "reasoning",
      text: it.text,
      signature: it.signature,
    }),
  ),
  z
    .object({ toolUse })
    .transform(({ toolUse: it }): Block => ({ type: "call", id: it.toolUseId, name: it.name, input: it.input })),
  z
    .object({ toolResult })
    .transform(({ toolResult: it }) => resultBlock(it.toolUseId, it.content, it.status === "error")),
]);

const cachePoint = z.object({ cachePoint: z.object({ type: z.literal("default") }) }).transform(() => []);

const schema = z.record(z.string(), z.unknown());
const toolSpec = z.object({
  name: z.string(),
  description: z.string().min(1).optional(),
  inputSchema: z.object({ json: schema }),
});

const requestSchema = z.object({
  system: texts.default([]),
  messages: z.array(z.object({ role: z.enum(["user", "assistant"]), content: z.array(block.or(cachePoint)) })),
  inferenceConfig: z
    .object({ maxTokens: z.int().positive().optional(), temperature: z.number().max(1).optional() })
    .optional(),
  toolConfig: z.object({ tools: z.array(z.object({ toolSpec })).min(1) }).optional(),
});

const STOP_REASONS = {
  stop: "end_turn",
  length: "max_tokens",
  tool_calls: "tool_use",
  content_filter: "content_filtered",
};

const ERROR_TYPES: Record<number, string> = {
  400: "ValidationException",
  403: "AccessDeniedException",
  404: "ResourceNotFoundException",
  408: "ModelTimeoutException",
  429: "ThrottlingException",
  503: "ServiceUnavailableException",
};

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

export function frame(kind: "event" | "exception", type: string, payload: object) {
  return codec.encode({
    headers: {
      ":message-type": { type: "string", value: kind },
      [`:${kind}-type`]: { type: "string", value: type },
      ":content-type": { type: "string", value: "application/json" },
    },
    body: Buffer.from(JSON.stringify(payload)),
  });
}

const event = (type: string, payload: object) => frame("event", type, payload);

function wireUsage({ input, output, cacheRead = 0, cacheWrite = 0, total = input + output }: FakeUsage) {
  return {
    inputTokens: input - cacheRead - cacheWrite,
    outputTokens: output,
    totalTokens: total,
    cacheReadInputTokens: cacheRead,
    cacheWriteInputTokens: cacheWrite,
  };
}

export const bedrock: WireFormat = {
  name: "bedrock",
  path: PATH,
  contentType: "application/vnd.amazon.eventstream",

  /** Takes the key, or any Signature Version 4 that is scoped to Bedrock. */
  authenticate(_path, { authorization = "none" }, apiKey) {
    const isSigned = /^AWS4-HMAC-SHA256 Credential=[^,]+\/bedrock\/aws4_request,/.test(authorization);
    if (isSigned || authorization === `Bearer ${apiKey}`) return undefined;
    return { status: 403, message: `Authentication failed: Please make sure your API Key is valid: ${authorization}` };
  },

  read(path, body) {
    const { system, messages, toolConfig, inferenceConfig } = requestSchema.parse(body);
    return {
      model: decodeURIComponent(PATH.exec(path)?.[1] ?? ""),
      system,
      turns: messages.map(({ role, content }) => ({ role, blocks: content.flat() })),
      tools: (toolConfig?.tools ?? []).map((tool) => tool.toolSpec.name),
      maxTokens: inferenceConfig?.maxTokens,
      toolSchemas: (toolConfig?.tools ?? []).map((tool) => tool.toolSpec.inputSchema.json),
      temperature: inferenceConfig?.temperature,
      cacheMarkers: turnsWith("cachePoint", body),
      isWhole: !path.endsWith("-stream"),
    };
  },

  whole({ text, toolCalls, finishReason, usage }) {
    const calls = toolCalls.map(({ id, name, arguments: json }) => ({
      toolUse: { toolUseId: id, name, input: JSON.parse(json) },
    }));
    return {
      output: { message: { role: "assistant", content: [...(text ? [{ text }] : []), ...calls] } },
      stopReason: STOP_REASONS[finishReason],
      usage: usage && wireUsage(usage),
    };
  },

  content({ text, reasoning, toolCalls }) {
    const blocks: { start?: object; deltas: object[] }[] = [];
    if (reasoning) {
      const parts = [...pieces(reasoning.text).map((piece) => ({ text: piece })), { signature: reasoning.signature }];
      blocks.push({ deltas: parts.map((reasoningContent) => ({ reasoningContent })) });
    }
    if (text !== "") blocks.push({ deltas: pieces(text).map((piece) => ({ text: piece })) });
    for (const { id, name, arguments: json } of toolCalls) {
      const deltas = pieces(json).map((input) => ({ toolUse: { input } }));
      blocks.push({ start: { toolUse: { toolUseId: id, name } }, deltas });
    }
    return [
      event("messageStart", { role: "assistant" }),
      ...blocks.flatMap(({ start, deltas }, contentBlockIndex) => [
        ...(start ? [event("contentBlockStart", { contentBlockIndex, start })] : []),
        ...deltas.map((delta) => event("contentBlockDelta", { contentBlockIndex, delta })),
        event("contentBlockStop", { contentBlockIndex }),
      ]),
    ];
  },

  ending: ({ finishReason, usage }) => [
    event("messageStop", { stopReason: STOP_REASONS[finishReason] }),
    event("metadata", { usage: usage && wireUsage(usage), metrics: { latencyMs: 1 } }),
  ],

  throttle: () =>
    frame("exception", "throttlingException", { message: "Too many tokens, please wait before trying again." }),

  error: ({ status, code, message }) => ({
    headers: { "x-amzn-errortype": code ?? ERROR_TYPES[status] ?? "InternalServerException" },
    body: { message },
  }),
};
