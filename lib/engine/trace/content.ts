import { clip } from "../../base/phrases.ts";
import type { EntryOf } from "../../store/entries.ts";
import type { Attributes } from "./otlp.ts";

// Every text that a span can hold is made here, in the GenAI conventions' forms.

/** For each attribute. A collector refuses a request that is too large, with every span in it. */
const MAX_CHARACTERS = 16_000;
const MAX_ERROR_CHARACTERS = 2000;
const MAX_PARTS = 64;

type Reply = EntryOf<"reply">;

/** What a model call is sent that the one before it was not. Whole conversations would grow with their length squared. */
export type NewInput = { system?: string; prompt?: string; results: { id: string | undefined; text: string }[] };

export type Content = {
  error(message: string | undefined): string | undefined;
  input(sent: NewInput): Attributes;
  output(reply: Pick<Reply, "text" | "toolCalls" | "finishReason">): Attributes;
  toolCall(given: string | undefined, result: string | undefined): Attributes;
};

export const NO_CONTENT: Content = {
  error: () => undefined,
  input: () => ({}),
  output: () => ({}),
  toolCall: () => ({}),
};

export const ALL_CONTENT: Content = {
  error: (message) => message && clip(message, MAX_ERROR_CHARACTERS),

  input({ system, prompt, results }) {
    const responses = shareRoom(results, ({ id, text }, room) => ({
      type: "tool_call_response",
      id: id && clip(id),
      response: clip(text, room),
    }));
    const messages = [
      ...(prompt === undefined ? [] : [{ role: "user", parts: [textPart(prompt)] }]),
      ...(responses.length > 0 ? [{ role: "tool", parts: responses }] : []),
    ];
    return {
      "gen_ai.system_instructions": system ? JSON.stringify([textPart(system)]) : undefined,
      "gen_ai.input.messages": messages.length > 0 ? JSON.stringify(messages) : undefined,
    };
  },

  output({ text, toolCalls = [], finishReason }) {
    const calls = shareRoom(toolCalls, (call, room) => ({
      type: "tool_call",
      id: clip(call.id),
      name: clip(call.name),
      arguments: clip(call.arguments, room),
    }));
    const parts = [...(text ? [textPart(text)] : []), ...calls];
    const reason = finishReason === "tool_calls" ? "tool_call" : finishReason;
    return { "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts, finish_reason: reason }]) };
  },

  toolCall: (given, result) => ({
    "gen_ai.tool.call.arguments": given && clip(given, MAX_CHARACTERS),
    "gen_ai.tool.call.result": result && clip(result, MAX_CHARACTERS),
  }),
};

function textPart(text: string): object {
  return { type: "text", content: clip(text, MAX_CHARACTERS) };
}

function shareRoom<T>(items: readonly T[], partOf: (item: T, room: number) => object): object[] {
  const shown = items.slice(0, MAX_PARTS);
  return shown.map((item) => partOf(item, Math.floor(MAX_CHARACTERS / shown.length)));
}
