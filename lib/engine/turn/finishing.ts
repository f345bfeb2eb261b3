import { clip } from "../../base/phrases.ts";
import type { Agent } from "../../protocol/agent.ts";
import { pausesWhenBlocked } from "../../protocol/agent.ts";
import { FINISH } from "../../protocol/prompt/finish-tool.ts";
import { FINISHED, notFinished, resumedAfterBlock } from "../../protocol/prompt/finish-wording.ts";
import { toolError } from "../../protocol/prompt/wording.ts";
import type { ToolCall } from "../../providers/model/request.ts";
import { type Dated, type Entry, type EntryOf, lastOf } from "../../store/entries.ts";
import type { Finish } from "../../store/finish.ts";
import { exchangeOf, latest, since } from "./exchange.ts";
import { type CallPosition, errorResult } from "./tool-plan.ts";

// What the `finish` tool means for a turn.

const BLOCKED = "agent_blocked";
const REASON_LENGTH = 2000;

type FinishContext = { agent: Agent; entries: readonly Dated[]; epoch: number; note?: string };

/** A blocked node pauses its run with the call unanswered. After a resume, the call's result carries the note. */
export function finishEntry(
  { agent, entries, epoch, note }: FinishContext,
  position: CallPosition,
  finish: Finish,
): Entry {
  const failed = finish.status === "blocked" ? undefined : unseenFailure(entries, position.reply);
  if (failed) return errorResult(position, toolError(notFinished(clip(failed.name))));
  const result = { type: "tool_result", ...position, isError: false, durationMs: 0 } as const;
  if (finish.status !== "blocked" || !pausesWhenBlocked(agent)) return { ...result, text: FINISHED, finish };
  const sinceReply = since(entries, (entry) => entry.type === "reply");
  if (lastOf(sinceReply, "fault")?.code === BLOCKED) return { ...result, text: resumedAfterBlock(note) };
  const message = clip(finish.summary, REASON_LENGTH);
  return { type: "fault", kind: "blocked", code: BLOCKED, message, epoch, durationMs: 0, waitMs: 0 };
}

/** A call that failed in the same reply as `finish`, so that the agent finished without knowing of the failure. */
function unseenFailure(entries: readonly Dated[], reply: number): ToolCall | undefined {
  const failed = answeredCalls(entries).filter(({ call, result }) => result.isError && call.name !== FINISH);
  const textOf = ({ name, arguments: given }: ToolCall): string => `${name} ${given}`;
  const seen = new Set(failed.flatMap(({ call, result }) => (result.reply < reply ? textOf(call) : [])));
  return failed.find(({ call }) => !seen.has(textOf(call)))?.call;
}

function answeredCalls(entries: readonly Dated[]): { call: ToolCall; result: EntryOf<"tool_result"> }[] {
  let calls: EntryOf<"reply">["toolCalls"];
  return exchangeOf(entries).flatMap((entry) => {
    if (entry.type === "reply") calls = entry.toolCalls;
    const call = entry.type === "tool_result" && calls?.[entry.index];
    return call ? [{ call, result: entry }] : [];
  });
}

export type FinalReply = EntryOf<"reply"> & { finish?: Finish };

/**
 * The reply that ended an exchange. Where that called `finish`, its summary is the text. An accepted `finish` also
 * applies to a plain-text reply that follows a resume, or the actions would be lost.
 */
export function finalReply(entries: readonly Dated[]): FinalReply {
  const reply = latest(entries, "reply");
  const finish = exchangeOf(entries)
    .flatMap((entry) => (entry.type === "tool_result" && entry.finish) || [])
    .at(-1);
  if (!finish) return reply;
  return reply.toolCalls ? { ...reply, text: finish.summary, finishReason: "stop", finish } : { ...reply, finish };
}

/** Whether the exchange's latest call of `finish` was refused. */
export function wasRefused(entries: readonly Dated[]): boolean {
  return answeredCalls(entries).findLast(({ call }) => call.name === FINISH)?.result.isError ?? false;
}
