import { answerOf } from "../../protocol/thread-message.ts";
import type { Summary } from "../../store/summaries.ts";
import type { RunEvent } from "../stream/schema.ts";

export type Reply = { text: string; scripted: boolean };

/** As a thread records it. Empty if the run has no answer. */
export function replyOf({ output, fields, scripted }: Summary): Reply {
  return { text: output === null ? "" : answerOf(output, fields), scripted };
}

/**
 * Takes each of a run's events in turn, and gives the answer so far whenever it changes. Of turns that could each give
 * the answer it follows one at a time, so their words are never interleaved.
 */
export function answerDrafts(): (event: RunEvent) => Reply | undefined {
  const texts = new Map<string | null, string>();
  let scripted = false;
  return (event) => {
    scripted ||= "scripted" in event && event.scripted === true;
    if (event.type === "node.finished") texts.delete(event.turn);
    if ((event.type !== "text.delta" && event.type !== "text.reset") || !event.isAnswer) return undefined;
    const text = event.type === "text.delta" ? (texts.get(event.turn) ?? "") + event.text : "";
    texts.set(event.turn, text);
    const [followed] = texts.keys();
    return followed === event.turn ? { text, scripted } : undefined;
  };
}
