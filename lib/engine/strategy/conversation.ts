import type { Protocol } from "../../protocol/schema.ts";
import type { Ask, Conversation, PeerMessage, Rejection } from "../../store/conversation.ts";
import type { Content } from "./strategy.ts";

// What follows from a peer conversation alone.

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
  return conversation.filter((utterance) => utterance.type === "reply").find((reply) => reply.call === ask.call);
}

export function acceptedAsks(conversation: Conversation): Ask[] {
  return conversation.filter((utterance) => utterance.type === "ask").filter((ask) => "turn" in ask.answer);
}

/** The stack: asks that await their replies, the outermost first. */
export function openAsks(conversation: Conversation): Ask[] {
  return acceptedAsks(conversation).filter((ask) => !replyTo(conversation, ask));
}

/** The limit that one more ask would pass, if any. Only one agent works at a time, so their times add up. */
export function limitPassed(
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

/** The first ask that a limit turned away. A removed edge is no limit. */
export function firstLimitMet(conversation: Conversation): { rejection: Rejection; from: string } | undefined {
  for (const utterance of conversation) {
    if (utterance.type !== "ask" || "turn" in utterance.answer || utterance.answer.rejection === "edge_removed")
      continue;
    return { rejection: utterance.answer.rejection, from: utterance.from };
  }
  return undefined;
}

/** A rejected ask shows as a question and its refusal. */
export function messagesOf(conversation: Conversation): Message[] {
  return conversation.flatMap((utterance): Message[] => {
    const { from, to, text, at } = utterance;
    if (utterance.type === "reply") return [{ from, to, text, at, state: utterance.state }];
    const question = { from, to, text, at };
    if ("turn" in utterance.answer) return [question];
    return [question, { from: to, to: from, text: utterance.answer.text, at, state: "rejected" }];
  });
}
