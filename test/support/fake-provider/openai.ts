import { z } from "zod";
import { dataUrl, IMAGE_TYPES } from "./files.ts";
import { pieces } from "./pieces.ts";
import type { Block, Conversation, FakeUsage, WireFormat } from "./types.ts";

const texts = z.union([
  z.string().transform((text) => [text]),
  z.array(z.object({ type: z.literal("text"), text: z.string() }).transform((part) => part.text)),
]);

const userPart = z.union([
  z.object({ type: z.literal("text"), text: z.string() }),
  z
    .strictObject({ type: z.literal("image_url"), image_url: z.strictObject({ url: dataUrl(...IMAGE_TYPES) }) })
    .transform((part) => part.image_url.url),
  z
    .strictObject({
      type: z.literal("file"),
      file: z.strictObject({ filename: z.string(), file_data: dataUrl("application/pdf") }),
    })
    .transform((part) => part.file.file_data),
]);

const toolCall = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });

const schema = z.record(z.string(), z.unknown());

const requestSchema = z.object({
  model: z.string(),
  stream: z.literal(true),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  temperature: z.number().optional(),
  reasoning_effort: z.string().optional(),
  response_format: z.object({ json_schema: z.object({ schema, strict: z.boolean() }) }).optional(),
  tools: z
    .array(z.object({ function: z.object({ name: z.string(), parameters: schema }) }))
    .min(1)
    .optional(),
  messages: z.array(
    z.discriminatedUnion("role", [
      z.object({ role: z.enum(["system", "developer"]), content: texts }),
      z.object({
        role: z.literal("user"),
        content: z.union([z.string().transform((text) => textBlocks([text])), z.array(userPart)]),
      }),
      z.object({
        role: z.literal("assistant"),
        content: texts.nullish(),
        tool_calls: z.array(toolCall).min(1).optional(),
      }),
      z.object({ role: z.literal("tool"), tool_call_id: z.string(), content: texts }),
    ]),
  ),
});

const wantsUsage = z.object({ stream_options: z.object({ include_usage: z.literal(true) }) });

const event = (data: object) => Buffer.from(`data: ${JSON.stringify(data)}\n\n`);
const chunk = (fields: object) =>
  event({ id: "chatcmpl-fake", object: "chat.completion.chunk", created: 0, ...fields });
const delta = (change: object, finish_reason: string | null = null) =>
  chunk({ choices: [{ index: 0, delta: change, finish_reason }] });
const textBlocks = (content: string[]) => content.map((text): Block => ({ type: "text", text }));

function wireUsage({ input, output, cacheRead = 0, cacheWrite, reasoning = 0, total = input + output }: FakeUsage) {
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: total,
    prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    completion_tokens_details: { reasoning_tokens: reasoning },
  };
}

export const openai: WireFormat = {
  name: "openai",
  path: /^(\/openai)?\/v1\/chat\/completions$/,
  contentType: "text/event-stream",

  authenticate(path, headers, apiKey) {
    const sent = path.startsWith("/openai/") ? headers["api-key"] : headers.authorization?.replace(/^Bearer /, "");
    if (sent === apiKey) return undefined;
    return { status: 401, code: "invalid_api_key", message: `Incorrect API key provided: ${sent ?? "none"}.` };
  },

  read(_path, body) {
    const request = requestSchema.parse(body);
    const system: string[] = [];
    const turns: Conversation["turns"] = [];
    for (const [index, message] of request.messages.entries()) {
      if (message.role === "user") {
        turns.push({ role: "user", blocks: message.content });
      } else if (message.role === "assistant") {
        const calls = (message.tool_calls ?? []).map(
          ({ id, function: call }): Block => ({ type: "call", id, name: call.name, input: JSON.parse(call.arguments) }),
        );
        turns.push({ role: "assistant", blocks: [...textBlocks(message.content ?? []), ...calls] });
      } else if (message.role === "tool") {
        if (request.messages[index - 1]?.role !== "tool") turns.push({ role: "user", blocks: [] });
        const text = message.content.join("");
        turns.at(-1)?.blocks.push({ type: "result", id: message.tool_call_id, text, isError: false });
      } else {
        system.push(...message.content);
      }
    }
    const tools = (request.tools ?? []).map((tool) => tool.function.name);
    return {
      model: request.model,
      system,
      turns,
      tools,
      maxTokens: request.max_completion_tokens ?? request.max_tokens,
      usesMaxTokens: request.max_tokens !== undefined,
      toolSchemas: (request.tools ?? []).map((tool) => tool.function.parameters),
      temperature: request.temperature,
      effort: request.reasoning_effort,
      responseSchema: request.response_format?.json_schema.schema,
      isStrict: request.response_format?.json_schema.strict,
    };
  },

  content: ({ text, reasoning, toolCalls }) => [
    delta({ role: "assistant", content: "" }),
    ...pieces(reasoning?.text ?? "").map((reasoning_content) => delta({ reasoning_content })),
    ...pieces(text).map((content) => delta({ content })),
    ...toolCalls.flatMap((call, index) => [
      delta({ tool_calls: [{ index, id: call.id, type: "function", function: { name: call.name, arguments: "" } }] }),
      ...pieces(call.arguments).map((piece) => delta({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ],

  ending: ({ finishReason, usage }, body) => [
    delta({}, finishReason),
    ...(usage && wantsUsage.safeParse(body).success ? [chunk({ choices: [], usage: wireUsage(usage) })] : []),
    Buffer.from("data: [DONE]\n\n"),
  ],

  throttle: () => event({ error: { message: "Rate limit reached.", type: "tokens", code: "rate_limit_exceeded" } }),

  error: ({ status, code, message }) => ({
    body: {
      error: {
        message,
        type: status >= 500 ? "server_error" : "invalid_request_error",
        param: null,
        code: code ?? null,
      },
    },
  }),
};
