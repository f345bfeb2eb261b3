import { createParser } from "eventsource-parser";
import type { Repair } from "../exchange.ts";
import { parseJsonObject } from "../json-object.ts";

/**
 * Rewrites the data of each server-sent event of one response, up to any `[DONE]`. When the response ends, `closing`
 * may give the data of one more.
 */
export function eventRepair(repair: (data: string) => string, closing?: () => string | undefined): Repair["stream"] {
  const decoder = new TextDecoder();
  let events = "";
  let isLast = false;
  let hasEnded = false;
  const emit = (data: string): void => {
    isLast ||= data.trim() === "[DONE]";
    const isCutOff = hasEnded && parseJsonObject(data) === undefined;
    if (!isLast && !isCutOff && data.trim() !== "") events += `data: ${repair(data).replaceAll("\n", "\ndata: ")}\n\n`;
  };
  const parser = createParser({
    onEvent: ({ data }) => emit(data),
    // Some servers report errors in an `error:` field, which a standard parser would ignore.
    onError({ field, value = "" }) {
      if (field === "error") emit(JSON.stringify({ error: parseJsonObject(value) ?? { message: value } }));
    },
  });
  return (bytes) => {
    events = "";
    hasEnded = bytes === undefined;
    // The last event may lack its blank line.
    parser.feed(bytes ? decoder.decode(bytes, { stream: true }) : "\n\n");
    if (hasEnded) emit(closing?.() ?? "");
    return { events: Buffer.from(events), isLast };
  };
}
