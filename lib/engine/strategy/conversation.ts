import type { Protocol } from "../../protocol/schema.ts";
import type { Ask, Conversation, PeerMessage, Rejection } from "../../store/conversation.ts";
import type { RunError } from "../../store/runs.ts";
import type { Content } from "./strategy.ts";

// Pure functions of a peer conversation.

export type Message = Content & { from: string; to: string };

export function askAnsweredBy(conversation: Conversation, turn: string): Ask | undefined {
  return acceptedAsks(conversation).find((ask) => "turn" in ask.answer && ask.answer.turn === turn);
}

/** The turn that was asked last before this one. */
export function turnBefore(conversation: Conversation, turn: string): string | undefined {
  const turns = acceptedAsks(conversation).flatMap(({ answer }) => ("turn" in answer ? answer.turn : []));
  return turns[turns.indexOf(turn) - 1];
}

export function replyTo(conversation: Conversation, ask: Ask): Extract<PeerMessage, { type: "reply" }> | undefined {
  return conversation.filter((message) => message.type === "reply").find((reply) => reply.call === ask.call);
}

export function acceptedAsks(conversation: Conversation): Ask[] {
  return conversation.filter((message) => message.type === "ask").filter((ask) => "turn" in ask.answer);
}

/** The stack: asks that await their replies, the outermost first. */
export function openAsks(conversation: Conversation): Ask[] {
  return acceptedAsks(conversation).filter((ask) => !replyTo(conversation, ask));
}

/** The limit that one more ask would exceed, if any. Only one agent works at a time, so their times add up. */
export function limitExceeded(
  { limits }: Protocol,
  conversation: Conversation,
  asker: Pick<PeerMessage, "speaker" | "workedMs">,
): Rejection | undefined {
  if (acceptedAsks(conversation).length >= limits.peerCalls) return "peer_calls";
  if (openAsks(conversation).length >= limits.peerDepth) return "peer_depth";
  const worked = new Map([...conversation, asker].map(({ speaker, workedMs }) => [speaker, workedMs]));
  const totalMs = [...worked.values()].reduce((sum, ms) => sum + ms, 0);
  return totalMs >= limits.conversationSeconds * 1000 ? "conversation_seconds" : undefined;
}

/** The first ask that a limit rejected, as a run's error. A removed edge is no limit. */
export function limitError(conversation: Conversation): RunError | undefined {
  for (const message of conversation) {
    if (message.type !== "ask" || "turn" in message.answer || message.answer.rejection === "edge_removed") continue;
    const code = message.answer.rejection;
    const limit = code.replace(/_(.)/, (_, letter: string) => letter.toUpperCase());
    return { code, message: `An ask was rejected, as it would have passed limits.${limit}`, node: message.from };
  }
  return undefined;
}

/** A rejected ask shows as a question and its refusal. */
export function messagesOf(conversation: Conversation): Message[] {
  return conversation.flatMap((message): Message[] => {
    const { from, to, text, at } = message;
    if (message.type === "reply") return [{ from, to, text, at, state: message.state }];
    const question = { from, to, text, at };
    if ("turn" in message.answer) return [question];
    return [question, { from: to, to: from, text: message.answer.text, at, state: "rejected" }];
  });
}
