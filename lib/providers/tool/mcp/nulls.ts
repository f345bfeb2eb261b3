import { createParser } from "eventsource-parser";
import { isObject } from "../../../base/json.ts";
import { quoteInexact } from "../../../base/numbers.ts";

// Servers in Python, Go and Java often write an absent field as null. The protocol has no such nulls, and the client
// library refuses a whole reply for one, so they are removed before it reads.

/** These hold a tool's own JSON, in which a null means something. */
const VERBATIM = new Set(["structuredContent", "inputSchema", "outputSchema", "data"]);

/** A reply's body, whether it is one JSON message or a stream of events, without those nulls. */
export async function* withoutNulls(body: AsyncIterable<string>, isEventStream: boolean): AsyncGenerator<string> {
  if (!isEventStream) {
    let whole = "";
    for await (const text of body) whole += text;
    yield cleanJson(whole);
    return;
  }
  const ready: string[] = [];
  const parser = createParser({
    onRetry: (ms) => ready.push(`retry: ${ms}\n`),
    onEvent: ({ id, event = "message", data }) =>
      ready.push(`${id ? `id: ${id}\n` : ""}event: ${event}\n${cleanJson(data).replace(/^|(?<=\n)/g, "data: ")}\n\n`),
  });
  for await (const text of body) {
    parser.feed(text);
    yield* ready.splice(0);
  }
}

/** Text that isn't JSON is left for the library to refuse. */
export function cleanJson(text: string): string {
  try {
    const message: unknown = JSON.parse(text);
    // A long id in a result must keep its digits. In a listing such a number is a schema's bound, and stays a number.
    const hasData = isObject(message) && isObject(message.result) && "structuredContent" in message.result;
    return JSON.stringify(clean(hasData ? JSON.parse(quoteInexact(text)) : message));
  } catch {
    return text;
  }
}

function clean(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(clean);
  if (!isObject(value)) return value;
  if (value.type === "text" && value.text === null) return { type: "text", text: "" };
  const present = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(present.map(([key, field]) => [key, VERBATIM.has(key) ? field : clean(field)]));
}
