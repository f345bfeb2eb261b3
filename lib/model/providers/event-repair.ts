import { createParser } from "eventsource-parser";
import type { Repair } from "../exchange.ts";

/** Rewrites the data of each server-sent event of one response, up to any `[DONE]`. */
export function eventRepair(mend: (data: string) => string): Repair["stream"] {
  const decoder = new TextDecoder();
  let events = "";
  let isLast = false;
  const parser = createParser({
    onEvent({ data }) {
      isLast ||= data.trim() === "[DONE]";
      if (!isLast && data.trim() !== "") events += `data: ${mend(data).replaceAll("\n", "\ndata: ")}\n\n`;
    },
  });
  return (bytes) => {
    events = "";
    // The last event may lack its blank line.
    parser.feed(bytes ? decoder.decode(bytes, { stream: true }) : "\n\n");
    return { events: Buffer.from(events), isLast };
  };
}
