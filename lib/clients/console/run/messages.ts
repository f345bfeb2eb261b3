import { api, type Schemas, unwrap } from "../api.ts";

export type Message = Schemas["Message"];

/** One text, with all its recipients. */
export type Utterance = Omit<Message, "to" | "parts"> & { to: string[]; text: string };

export const USER = "user";

/** Keeps the URL short. Messages beyond the ranges that fit are just fetched again. */
const MOST_RANGE_CHARACTERS = 1500;
const [SMALLEST_PAGE, LARGEST_PAGE] = [50, 1000];

/** The first messages' numbers as ranges, and how many messages those cover. */
function rangesOf(messages: Message[]): { except: string | undefined; covered: number } {
  const ranges: [number, number][] = [];
  for (const { sequence } of messages) {
    const last = ranges.at(-1);
    if (last?.[1] === sequence - 1) last[1] = sequence;
    else ranges.push([sequence, sequence]);
  }
  let [text, covered] = ["", 0];
  for (const [first, last] of ranges) {
    if (text.length > MOST_RANGE_CHARACTERS) break;
    text += first === last ? `,${first}` : `,${first}-${last}`;
    covered += last - first + 1;
  }
  return { except: text.slice(1) || undefined, covered };
}

/** The start of a transcript, or all of it. */
export type Excerpt = { messages: Message[]; isWhole: boolean };

/**
 * Reads as far as the first `most` messages, and fetches only those that are missing. A failed one is fetched again,
 * since a resumed run may replace it.
 */
export async function readTranscript(id: string, most: number, before: Message[] = []): Promise<Excerpt> {
  const kept = before.filter(({ state }) => state !== "failed");
  const bySequence = new Map(kept.map((message) => [message.sequence, message]));
  const { except, covered } = rangesOf(kept);
  const limit = Math.min(Math.max(most - covered, SMALLEST_PAGE), LARGEST_PAGE);
  for (let cursor: string | undefined; ; ) {
    const params = { path: { id }, query: { except, limit, cursor } };
    const { items, nextCursor } = await unwrap(api.GET("/v1/runs/{id}/transcript", { params }));
    for (const message of items) bySequence.set(message.sequence, message);
    const messages = [...bySequence.values()].sort((a, b) => a.sequence - b.sequence);
    const hasEnough = (messages[most - 1]?.sequence ?? Number.POSITIVE_INFINITY) <= (items.at(-1)?.sequence ?? 0);
    if (nextCursor === null || hasEnough) {
      return { messages: messages.slice(0, most), isWhole: nextCursor === null && messages.length <= most };
    }
    cursor = nextCursor;
  }
}

/** A brief to 100 workers is 100 messages, and is shown once. */
export function utterancesOf(messages: Message[]): Utterance[] {
  const utterances: Utterance[] = [];
  for (const { to, parts, ...message } of messages) {
    const text = parts.map((part) => part.text).join("\n");
    const last = utterances.at(-1);
    const isCopy =
      last?.from === message.from &&
      last.turn === message.turn &&
      last.createdAt === message.createdAt &&
      last.text === text;
    if (isCopy) last.to.push(to);
    else utterances.push({ ...message, to: [to], text });
  }
  return utterances;
}

/** What is said between a question and its reply is `inside` the question, and so is the reply. */
export type Entry = Utterance & { kind: "message" | "question" | "reply"; inside: Entry[] };

/** Peers ask one question at a time, so a reply is to the latest that is still open. Only a reply has a state. */
export function nested(utterances: readonly Utterance[], isPeer: (id: string) => boolean): Entry[] {
  const top: Entry[] = [];
  const open: Entry[] = [];
  for (const utterance of utterances) {
    const { from, to, state } = utterance;
    const isAmongPeers = [from, ...to].every(isPeer);
    const entry: Entry = { ...utterance, kind: isAmongPeers ? (state ? "reply" : "question") : "message", inside: [] };
    if (!isAmongPeers) open.length = 0;
    (open.at(-1)?.inside ?? top).push(entry);
    if (entry.kind === "question") open.push(entry);
    if (entry.kind === "reply") open.pop();
  }
  return top;
}
