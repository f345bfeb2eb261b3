import { z } from "zod";
import { fileBlock } from "./files.ts";
import { pieces } from "./pieces.ts";
import type { Block, WireFormat } from "./types.ts";

const PATH = /^\/v1beta\/models\/([^/]+):streamGenerateContent$/;

const schema = z.record(z.string(), z.unknown());

const inlineData = z.strictObject({
  mimeType: z.enum(["image/png", "image/jpeg", "image/webp", "application/pdf"]),
  data: z.string(),
});

const part = z.union([
  z.strictObject({ inlineData }).transform(({ inlineData: it }): Block[] => [fileBlock(it.mimeType, it.data)]),
  z.object({ text: z.string(), thought: z.literal(true) }).transform((): Block[] => []),
  z.object({ text: z.string() }).transform(({ text }): Block[] => [{ type: "text", text }]),
  z
    .object({
      functionCall: z.object({ id: z.string(), name: z.string(), args: z.unknown() }),
      thoughtSignature: z.string().optional(),
    })
    .transform(({ functionCall: { id, name, args }, thoughtSignature }): Block[] => [
      { type: "call", id, name, input: args, signature: thoughtSignature },
    ]),
  z
    .object({ functionResponse: z.object({ id: z.string(), response: z.object({ content: z.string() }) }) })
    .transform(({ functionResponse: it }): Block[] => [
      { type: "result", id: it.id, text: it.response.content, isError: false },
    ]),
]);

const requestSchema = z.object({
  systemInstruction: z.object({ parts: z.array(z.object({ text: z.string() })) }).optional(),
  contents: z.array(z.object({ role: z.enum(["user", "model"]), parts: z.array(part) })),
  tools: z
    .array(z.object({ functionDeclarations: z.array(z.object({ name: z.string(), parameters: schema.optional() })) }))
    .default([]),
  generationConfig: z.object({
    maxOutputTokens: z.int().positive().optional(),
    temperature: z.number().optional(),
    responseSchema: schema.optional(),
    thinkingConfig: z.object({ thinkingLevel: z.string().optional() }).optional(),
  }),
});

const FINISH_REASONS = { stop: "STOP", length: "MAX_TOKENS", tool_calls: "STOP", content_filter: "SAFETY" };
const STATUSES = { 400: "INVALID_ARGUMENT", 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED" };

const event = (data: object) => Buffer.from(`data: ${JSON.stringify(data)}\r\n\r\n`);
const withPart = (given: object) => event({ candidates: [{ content: { role: "model", parts: [given] } }] });

/** Gemini sends a call's arguments as an object, so broken ones can stand only as a string. */
function argumentsOf(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

/** The Gemini API. It signs a reply's first tool call, and leaves reasoning out of its count of output. */
export const gemini: WireFormat = {
  name: "gemini",
  path: PATH,
  contentType: "text/event-stream",

  authenticate(_path, { "x-goog-api-key": sent }, apiKey) {
    const message = `API key not valid: ${sent ?? "none"}. Please pass a valid API key.`;
    return sent === apiKey ? undefined : { status: 400, code: "API_KEY_INVALID", message };
  },

  read(path, body) {
    const { systemInstruction, contents, tools, generationConfig: config } = requestSchema.parse(body);
    const declarations = tools.flatMap((tool) => tool.functionDeclarations);
    return {
      model: decodeURIComponent(PATH.exec(path)?.[1] ?? ""),
      system: systemInstruction?.parts.map(({ text }) => text) ?? [],
      turns: contents.map(({ role, parts }) => ({ role: role === "model" ? "assistant" : role, blocks: parts.flat() })),
      tools: declarations.map((tool) => tool.name),
      toolSchemas: declarations.map((tool) => tool.parameters ?? {}),
      maxTokens: config.maxOutputTokens,
      temperature: config.temperature,
      effort: config.thinkingConfig?.thinkingLevel,
      responseSchema: config.responseSchema,
    };
  },

  content: ({ text, reasoning, toolCalls }) => [
    ...pieces(reasoning?.text ?? "").map((piece) => withPart({ text: piece, thought: true })),
    ...pieces(text).map((piece) => withPart({ text: piece })),
    ...toolCalls.map(({ id, name, arguments: json }, index) =>
      withPart({
        functionCall: { id, name, args: argumentsOf(json) },
        thoughtSignature: index === 0 ? reasoning?.signature : undefined,
      }),
    ),
  ],

  ending: ({ finishReason, usage }) => [
    event({
      candidates: [{ finishReason: FINISH_REASONS[finishReason] }],
      usageMetadata: usage && {
        promptTokenCount: usage.input,
        cachedContentTokenCount: usage.cacheRead,
        candidatesTokenCount: usage.output - (usage.reasoning ?? 0),
        thoughtsTokenCount: usage.reasoning,
        totalTokenCount: usage.total ?? usage.input + usage.output,
      },
    }),
  ],

  throttle: () => event({ error: { code: 503, message: "The model is overloaded.", status: "UNAVAILABLE" } }),

  error: ({ status, code, message }) => ({
    body: { error: { code: status, message, status: STATUSES[status] ?? "INTERNAL", details: [{ reason: code }] } },
  }),
};
