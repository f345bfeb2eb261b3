import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { bodySchema, readBody, writeBody } from "./body.ts";
import { FOLDERS, KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { FORMAT, formatSchema, queryRecords } from "./record.ts";

// What peers say to each other, in order, an item each. The asks that have no reply yet are the stack of turns.

const rejectionSchema = z.enum(["peer_calls", "peer_depth", "conversation_seconds", "edge_removed"]);
export type Rejection = z.infer<typeof rejectionSchema>;

const spoken = {
  /** The tool call that asked. A reply has its ask's. */
  call: z.string(),
  from: z.string(),
  to: z.string(),
  text: z.string(),
  /** The speaker's turn, and how long it had worked by then. */
  speaker: z.string(),
  workedMs: z.number(),
};

const utteranceSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("ask"),
    ...spoken,
    /** The ids of the workspace's heads at the time. */
    heads: z.array(z.string()).optional(),
    /** The turn that answers it, or why none does. */
    answer: z.union([z.object({ turn: z.string() }), z.object({ rejection: rejectionSchema, text: z.string() })]),
  }),
  z.object({
    type: z.literal("reply"),
    ...spoken,
    state: z.enum(["completed", "failed"]),
    fields: z.record(z.string(), z.unknown()),
    /** The heads that moved since the ask. */
    moved: z.array(z.object({ slot: z.string(), version: z.string() })).optional(),
  }),
]);
export type PeerMessage = z.infer<typeof utteranceSchema>;
export type Ask = Extract<PeerMessage, { type: "ask" }>;
export type Conversation = (PeerMessage & { at: string })[];

const itemSchema = z.object({ format: formatSchema, at: z.string(), utterance: bodySchema });

export async function readConversation({ table, blobs }: Storage, runId: string): Promise<Conversation> {
  const conversation: Conversation = [];
  const range = { partition: PARTITIONS.run(runId), prefix: PREFIXES.conversation };
  for await (const { at, utterance } of queryRecords(table, range, itemSchema)) {
    conversation.push({ ...(await readBody(blobs, utterance, utteranceSchema)), at });
  }
  return conversation;
}

/** Adds to the conversation as it was read, unless another writer did first. Returns it as it then stands. */
export async function appendPeerMessage(
  storage: Storage,
  runId: string,
  conversation: Conversation,
  utterance: PeerMessage,
): Promise<Conversation> {
  const body = await writeBody(storage.blobs, FOLDERS.run(runId), utterance);
  const at = new Date().toISOString();
  const item = { ...KEYS.utterance(runId, conversation.length), format: FORMAT, at, utterance: body };
  return (await storage.table.create(item))
    ? [...conversation, { ...utterance, at }]
    : readConversation(storage, runId);
}
