import type { Answer, Ask } from "../../store/asks.ts";
import type { Dated } from "../../store/entries.ts";

/** Names a tool call within its journal. */
export type CallPosition = { reply: number; index: number };

export type Asking = CallPosition & { ask: Ask };
export type Awaited = CallPosition & { id: string };

export type RequestStep = { type: "request"; asks: Asking[] } | { type: "await"; requests: Awaited[] };

/** `answer` is missing if nobody gave one. */
export type Standing =
  { unasked: Asking } | { awaited: Awaited } | { answer: Answer | undefined; by: string | undefined };

/** How the request about one call stands. No other call's entries count, so an answer is never used twice. */
export function standingOf(entries: readonly Dated[], { reply, index }: CallPosition, ask: () => Ask): Standing {
  const own = entries.findLast(
    (entry) =>
      (entry.type === "request" || entry.type === "response") && entry.reply === reply && entry.index === index,
  );
  if (own?.type === "response") return { answer: own.answer, by: own.by };
  return own?.type === "request"
    ? { awaited: { reply, index, id: own.id } }
    : { unasked: { reply, index, ask: ask() } };
}

/** The step that a request which is still open calls for. */
export function stepFor(standing: Exclude<Standing, { answer: unknown }>): RequestStep {
  return "unasked" in standing
    ? { type: "request", asks: [standing.unasked] }
    : { type: "await", requests: [standing.awaited] };
}
