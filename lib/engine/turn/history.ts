import { historyTooLarge, readHistory } from "../../protocol/catalog/history.ts";
import type { Message } from "../../providers/model/request.ts";
import type { EntryOf } from "../../store/entries.ts";
import { getThreadRecord } from "../../store/threads.ts";
import type { TurnContext } from "./context.ts";

/** The thread's messages that come before a prompt. They are read for each call and never journalled, or storage would grow with their square. */
export async function historyBefore(
  { platform, run, agent }: TurnContext,
  prompt: EntryOf<"prompt">,
): Promise<Message[] | { code: string; message: string }> {
  const { name = "", history } = run.thread ?? {};
  if (!history?.length || !agent.history || prompt.role !== "agent") return [];
  const messages = await readHistory(platform, { name, length: history.length }, agent.history, prompt);
  // Checked after the read, which a deletion may have cut short.
  const thread = await getThreadRecord(platform, name);
  if (thread?.createdAt !== history.threadCreatedAt || thread.deleting) {
    return { code: "thread_deleted", message: `The thread "${name}" has been deleted since this run began` };
  }
  if (!messages) return { code: "history_too_large", message: historyTooLarge(name) };
  return messages.map(({ role, text }) => (role === "user" ? { role, text } : { role, text, toolCalls: [] }));
}
