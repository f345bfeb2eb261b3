import type { Writable } from "node:stream";
import type { Reply } from "../api/http.ts";

// What Lambda hands a function has a Writable's methods and events, but is no Writable, and has no `pipe` or `closed`.

function drained(response: Writable, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const settle = (): void => {
      response.off("drain", settle);
      signal.removeEventListener("abort", settle);
      resolve();
    };
    response.on("drain", settle);
    signal.addEventListener("abort", settle);
  });
}

/** The runtime sends the status and headers with the first write, and not with `end`, so there must always be one. */
function begin(response: Writable, { statusCode = 200, headers = {} }: Reply, first: Uint8Array): void {
  const asText = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));
  awslambda.HttpResponseStream.from(response, { statusCode, headers: asText }).write(first);
}

/** Reads no faster than the response is sent, and cancels the source once the signal aborts. */
async function copy(source: ReadableStream<Uint8Array>, response: Writable, signal: AbortSignal): Promise<void> {
  const reader = source.getReader();
  let cancelled: Promise<void> | undefined;
  const cancel = (): void => {
    cancelled = reader.cancel().catch(() => {});
  };
  if (signal.aborted) cancel();
  else signal.addEventListener("abort", cancel);
  try {
    for (let chunk = await reader.read(); !chunk.done && !signal.aborted; chunk = await reader.read()) {
      if (!response.write(chunk.value) && !signal.aborted) await drained(response, signal);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    signal.removeEventListener("abort", cancel);
    await cancelled;
  }
}

/** Writes a reply in the form that a REST API streams. If its stream fails, this throws, and leaves the response open. */
export async function sendReply(response: Writable, reply: Reply, signal: AbortSignal): Promise<void> {
  if (reply.stream) {
    begin(response, reply, new Uint8Array());
    await copy(reply.stream, response, signal);
  } else {
    const body = Buffer.from(reply.body ?? "", reply.isBase64Encoded ? "base64" : "utf8");
    // With a length, a client can tell a reply that was cut short, and needn't wait for the end of an empty one.
    begin(response, { ...reply, headers: { ...reply.headers, "content-length": body.length } }, body);
  }
  response.end();
}
