import { allPages, api, type Schemas, unwrap } from "../api.ts";

export type Message = Schemas["Message"];

/** One text, with all its recipients. */
export type Utterance = Omit<Message, "to" | "parts"> & { to: string[]; text: string };

export const USER = "user";

/** Keeps the URL short. Messages beyond these ranges are just fetched again. */
const MOST_RANGES = 100;

function rangesOf(messages: Message[]): string | undefined {
  const ranges: [number, number][] = [];
  for (const { sequence } of messages) {
    const last = ranges.at(-1);
    if (last?.[1] === sequence - 1) last[1] = sequence;
    else ranges.push([sequence, sequence]);
  }
  const named = ranges.slice(0, MOST_RANGES).map((range) => range.join("-"));
  return named.join(",") || undefined;
}

/** Fetches only missing messages. A failed one is fetched again, since a resumed run may replace it. */
export async function readTranscript(id: string, before: Message[] = []): Promise<Message[]> {
  const kept = before.filter(({ state }) => state !== "failed");
  const except = rangesOf(kept);
  const added = await allPages((cursor) =>
    unwrap(api.GET("/v1/runs/{id}/transcript", { params: { path: { id }, query: { cursor, except, limit: 500 } } })),
  );
  const bySequence = new Map([...kept, ...added].map((message) => [message.sequence, message]));
  return [...bySequence.values()].sort((a, b) => a.sequence - b.sequence);
}

/** A brief to 100 workers is 100 messages, and is shown once. */
export function utterancesOf(messages: Message[]): Utterance[] {
  const utterances: Utterance[] = [];
  for (const { to, parts, ...message } of messages) {
    const text = parts.map((part) => part.text).join("\n");
    const last = utterances.at(-1);
    const isCopy = last?.from === message.from && last.createdAt === message.createdAt && last.text === text;
    if (isCopy) last.to.push(to);
    else utterances.push({ ...message, to: [to], text });
  }
  return utterances;
}

/** What is said between a question and its reply is `inside` the question, and so is the reply. */
export type Entry = Utterance & { kind: "message" | "question" | "reply"; inside: Entry[] };

/** Peers ask one question at a time, so a reply is to the latest that is still open. Only a reply has a state. */
export function nested(utterances: readonly Utterance[], arePeers: boolean): Entry[] {
  const top: Entry[] = [];
  const open: Entry[] = [];
  for (const utterance of utterances) {
    const { from, to, state } = utterance;
    const isAmongPeers = arePeers && ![from, ...to].includes(USER);
    const entry: Entry = { ...utterance, kind: isAmongPeers ? (state ? "reply" : "question") : "message", inside: [] };
    if (!isAmongPeers) open.length = 0;
    (open.at(-1)?.inside ?? top).push(entry);
    if (entry.kind === "question") open.push(entry);
    if (entry.kind === "reply") open.pop();
  }
  return top;
}
