import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { bodySchema } from "./body.ts";
import { LOGS } from "./layout.ts";
import { appendToLog, type LogKind, readLog } from "./log.ts";
import { FORMAT, formatSchema } from "./record.ts";

// The log of messages between a run's peers. The asks that have no reply yet form the call stack of turns.

const rejectionSchema = z.enum(["peer_calls", "peer_depth", "conversation_seconds", "edge_removed"]);
export type Rejection = z.infer<typeof rejectionSchema>;

const messageShape = {
  /** The tool call that asked. A reply has the same value as its ask. */
  call: z.string(),
  from: z.string(),
  to: z.string(),
  text: z.string(),
  /** The speaker's turn, and how long it had worked by then. */
  speaker: z.string(),
  workedMs: z.number(),
};

export const peerMessageSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("ask"),
    ...messageShape,
    /** The version id of each workspace slot's HEAD at the time. */
    heads: z.array(z.string()).optional(),
    /** The turn that answers it, or why none does. */
    answer: z.union([z.object({ turn: z.string() }), z.object({ rejection: rejectionSchema, text: z.string() })]),
  }),
  z.object({
    type: z.literal("reply"),
    ...messageShape,
    state: z.enum(["completed", "failed"]),
    fields: z.record(z.string(), z.unknown()),
    /** The slots whose HEAD has moved since the ask. */
    moved: z.array(z.object({ slot: z.string(), version: z.string() })).optional(),
  }),
]);
export type PeerMessage = z.infer<typeof peerMessageSchema>;
export type Ask = Extract<PeerMessage, { type: "ask" }>;
export type Conversation = (PeerMessage & { at: string })[];

const itemSchema = z.object({ format: formatSchema, at: z.string(), utterance: bodySchema });

const MESSAGES: LogKind<z.infer<typeof itemSchema>, PeerMessage> = {
  itemSchema,
  valueSchema: peerMessageSchema,
  bodyOf: (item) => item.utterance,
};

/** `child` is the prefix of a child run's turns, if the peers are its. */
export async function readConversation(storage: Storage, runId: string, child?: string): Promise<Conversation> {
  const conversation: Conversation = [];
  for await (const { item, value } of readLog(storage, MESSAGES, LOGS.conversation(runId, child))) {
    conversation.push({ ...value, at: item.at });
  }
  return conversation;
}

/** Returns the conversation with the message added or, if another writer got there first, with that writer's. */
export async function appendPeerMessage(
  storage: Storage,
  runId: string,
  conversation: Conversation,
  message: PeerMessage,
  child?: string,
): Promise<Conversation> {
  const next = { index: conversation.length, value: message };
  const item = await appendToLog(storage, LOGS.conversation(runId, child), next, (utterance, at) => ({
    format: FORMAT,
    at,
    utterance,
  }));
  return item ? [...conversation, { ...message, at: item.at }] : readConversation(storage, runId, child);
}
