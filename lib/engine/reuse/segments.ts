import type { Conversation } from "../../store/conversation.ts";
import type { Dated, Entry } from "../../store/entries.ts";
import type { CallPosition, Question } from "../turn/tool-plan.ts";

/**
 * The part of a journal that is taken over in one write. Most turns are one. A peer's is cut at each of its questions,
 * since what it did next depends on an answer that must first come out the same. That answer opens the next segment.
 */
export type Segment = { entries: Dated[]; question?: Question };

function callOf({ reply, index }: CallPosition): string {
  return `${reply}/${index}`;
}

export function segmentsOf(turn: string, entries: readonly Dated[], conversation: Conversation): Segment[] {
  const asks = new Map(conversation.flatMap((message) => (message.type === "ask" ? [[message.call, message]] : [])));
  const segments: Segment[] = [];
  const answered = new Set<string>();
  const isOpen = (entry: Entry): boolean => "index" in entry && !answered.has(callOf(entry));
  let current: Segment = { entries: [] };
  for (const entry of entries) {
    if (entry.type === "tool_result") answered.add(callOf(entry));
    const ask = entry.type === "tool_result" && asks.get(`${turn}/${callOf(entry)}`);
    if (!ask) {
      current.entries.push(entry);
      continue;
    }
    // A request goes with its call's result. Left behind, its answer would approve the call if that were made anew.
    segments.push({ ...current, entries: current.entries.filter((each) => !isOpen(each)) });
    const question = { reply: entry.reply, index: entry.index, peer: ask.to, question: ask.text };
    current = { question, entries: [entry, ...current.entries.filter(isOpen)] };
  }
  return [...segments, current];
}
