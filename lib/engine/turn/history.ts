import { historyTooLarge, readHistory } from "../../protocol/catalog/history.ts";
import type { Message } from "../../providers/model/request.ts";
import type { EntryOf } from "../../store/entries.ts";
import { threadViewOf } from "../../store/runs.ts";
import { getThreadRecord } from "../../store/threads.ts";
import type { TurnContext } from "./context.ts";

/** The thread's messages that come before a prompt. They are read for each call and never journalled, or storage would grow with their square. */
export async function historyBefore(
  { platform, run, agent }: TurnContext,
  prompt: EntryOf<"prompt">,
): Promise<Message[] | { code: string; message: string }> {
  const history = threadViewOf(run);

  if (!history?.length || !agent.history || prompt.role !== "agent") return [];
  const { name } = history;
  const messages = await readHistory(platform, { name, length: history.length }, agent.history, prompt);
  // Checked after the read, which a deletion may have cut short.
  const thread = await getThreadRecord(platform, name);
  if (thread?.createdAt !== history.threadCreatedAt || thread.deleting) {
    const how = run.thread ? "has been deleted since this run began" : "that the reused run was on is not here";
    return { code: "thread_deleted", message: `The thread "${name}" ${how}` };
  }
  if (!messages) return { code: "history_too_large", message: historyTooLarge(name) };
  return messages.map(({ role, text }) => (role === "user" ? { role, text } : { role, text, toolCalls: [] }));
}
