import type { Message } from "../model/request.ts";
import { type Dated, type Entry, type EntryOf, lastOf } from "../store/entries.ts";

// An exchange is one conversation with a model: the journal's latest prompt, and all that came after it.

export function latest<Type extends Entry["type"]>(entries: readonly Entry[], type: Type): EntryOf<Type> {
  const entry = lastOf(entries, type);
  if (!entry) throw new Error(`The journal has no ${type} where one must be`);
  return entry;
}

export function since(entries: readonly Dated[], isStart: (entry: Entry) => boolean): readonly Dated[] {
  return entries.slice(entries.findLastIndex(isStart) + 1);
}

function exchangeOf(entries: readonly Dated[]): readonly Dated[] {
  return since(entries, (entry) => entry.type === "prompt");
}

export function repliesIn(entries: readonly Entry[]): number {
  return entries.filter((entry) => entry.type === "reply").length;
}

/** How many times the model has answered in this exchange. */
export function iterations(entries: readonly Dated[]): number {
  return repliesIn(exchangeOf(entries));
}

/** Tool results go back in the order of their calls, whatever order they landed in. */
export function messagesOf(entries: readonly Dated[]): Message[] {
  const messages: Message[] = [{ role: "user", text: latest(entries, "prompt").prompt }];
  let calls: NonNullable<EntryOf<"reply">["toolCalls"]> = [];
  let results: Extract<Message, { role: "tool" }>["results"] = [];
  for (const entry of exchangeOf(entries)) {
    // A reply without tool calls ends its exchange, and is followed by a call only when that is a fresh try.
    if (entry.type === "reply" && entry.toolCalls) {
      [calls, results] = [entry.toolCalls, []];
      messages.push(
        { role: "assistant", text: entry.text, toolCalls: calls, replay: entry.replay },
        { role: "tool", results },
      );
    }
    const call = entry.type === "tool_result" && calls[entry.index];
    if (call) results[entry.index] = { id: call.id, name: call.name, text: entry.text, isError: entry.isError };
  }
  return messages;
}

/**
 * The time that these entries took: calls, retry waits, and the slowest of each reply's tools. It leaves out pauses,
 * downtime, and a peer's work.
 */
export function workedMs(entries: readonly Entry[]): number {
  const slowestTools = new Map<number, number>();
  let total = 0;
  for (const entry of entries) {
    if (entry.type === "reply") total += entry.durationMs;
    if (entry.type === "fault") total += entry.durationMs + entry.waitMs;
    if (entry.type === "tool_result") {
      slowestTools.set(entry.reply, Math.max(entry.durationMs, slowestTools.get(entry.reply) ?? 0));
    }
  }
  return [...slowestTools.values()].reduce((sum, ms) => sum + ms, total);
}
