import { filesIn } from "./files.ts";
import type { Conversation, FakeCall, FakeMessage } from "./types.ts";

type Transcript = Pick<
  FakeCall,
  | "model"
  | "system"
  | "prompt"
  | "messages"
  | "files"
  | "tools"
  | "toolResults"
  | "maxTokens"
  | "responseSchema"
  | "cacheMarkers"
>;

/** What a test wants to know of a request, the same for every format. */
export function transcriptOf(conversation: Conversation): Transcript {
  const { model, system, turns, tools, maxTokens, responseSchema, cacheMarkers = [] } = conversation;
  const toolNames = new Map<string, string>();
  const messages: FakeMessage[] = [];

  for (const { role, blocks } of turns) {
    const texts = blocks.filter((block) => block.type === "text").map((block) => block.text);
    if (role === "assistant") {
      const calls = blocks.filter((block) => block.type === "call");
      for (const call of calls) toolNames.set(call.id, call.name);
      const toolCalls = calls.map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
      messages.push({ role, text: texts.join(""), toolCalls });
      continue;
    }
    const results = blocks
      .filter((block) => block.type === "result")
      .map(({ id, text, isError }) => ({ id, name: toolNames.get(id) ?? "", text, isError }));
    if (results.length > 0) messages.push({ role: "tool", results });
    if (texts.length > 0) messages.push({ role, text: texts.join("") });
  }

  return {
    model,
    system: system.length > 0 ? system.join("") : undefined,
    prompt: messages.find((message) => message.role === "user")?.text ?? "",
    messages,
    files: filesIn(turns),
    tools,
    toolResults: messages
      .flatMap((it) => (it.role === "tool" ? it.results : []))
      .map(({ name, text }) => ({ name, text })),
    maxTokens,
    responseSchema,
    cacheMarkers,
  };
}

/** The places of a request's messages that have a block with this key. */
export function turnsWith(key: string, body): number[] {
  return body.messages.flatMap(({ content }, index) => ([content].flat().some((block) => block[key]) ? [index] : []));
}
