import type { FetchLike } from "@modelcontextprotocol/client";
import { httpFetch } from "../../../base/http/fetch.ts";
import { redirected, sentTooMuch } from "../stand-ins.ts";
import { failureOfStatus, networkFault, refused, SentTooMuch, ServerFailed } from "./failure.ts";
import { withoutNulls } from "./nulls.ts";

/** Room for a result of 5 MB that comes twice, as text and as structured content, and for its escapes. */
const MAX_CALL_MB = 12;

/** The `fetch` under one call or listing. Once the replies add up to too much it reads no further, and aborts `call`. */
export function limitedFetch(call: AbortController): FetchLike {
  let bytes = 0;
  async function* read(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    try {
      for await (const chunk of body) {
        bytes += chunk.length;
        if (bytes > MAX_CALL_MB * 1024 * 1024) call.abort(new SentTooMuch(refused(sentTooMuch(MAX_CALL_MB))));
        call.signal.throwIfAborted();
        yield decoder.decode(chunk, { stream: true });
      }
    } catch (error) {
      throw networkFault(error);
    }
  }

  return async (url, init = {}) => {
    if (opensNotifications(init)) return new Response(null, { status: 405 });
    const response = await httpFetch(url, init).catch((error: unknown) => Promise.reject(networkFault(error)));
    const { status, headers, body } = response;
    const isEventStream = response.ok && /^text\/event-stream/i.test(headers.get("content-type") ?? "");
    const text = body && ReadableStream.from(encoded(withoutNulls(read(body), isEventStream)));
    const reply = new Response(text, { status, headers });
    if (reply.ok) return reply;

    if (status < 400) throw new ServerFailed(refused(redirected(headers.get("location"))), status);
    // The library reads plain refusals itself: one of them is how it learns that a server speaks an older protocol.
    if (failureOfStatus(status, headers, "").type === "refused") return reply;
    throw new ServerFailed(failureOfStatus(status, headers, await reply.text().catch(() => "")), status);
  };
}

/** Nothing listens between calls, so the server's own stream is of no use. A GET that resumes a reply does go out. */
function opensNotifications({ method, headers }: RequestInit): boolean {
  return method === "GET" && !new Headers(headers).has("last-event-id");
}

async function* encoded(texts: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  for await (const text of texts) yield Buffer.from(text);
}
