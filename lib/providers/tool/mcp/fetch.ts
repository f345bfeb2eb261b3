import type { FetchLike } from "@modelcontextprotocol/client";
import { httpFetch } from "../../../base/http/fetch.ts";
import { redirected, sentTooMuch } from "../wording.ts";
import { failureOfStatus, networkError, ReplyTooLarge, refused, ServerFailed } from "./failure.ts";
import { withoutNulls } from "./nulls.ts";

/** Room for a result of 5 MB that comes twice, as text and as structured content, and for its escapes. */
const MAX_CALL_MB = 12;

/** The `fetch` for one call or listing. It aborts `call` once the responses total more than `MAX_CALL_MB`. */
export function limitedFetch(call: AbortController): FetchLike {
  let bytes = 0;
  async function* read(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    try {
      for await (const chunk of body) {
        bytes += chunk.length;
        if (bytes > MAX_CALL_MB * 1024 * 1024) call.abort(new ReplyTooLarge(refused(sentTooMuch(MAX_CALL_MB))));
        call.signal.throwIfAborted();
        yield decoder.decode(chunk, { stream: true });
      }
    } catch (error) {
      throw networkError(error);
    }
  }

  return async (url, init = {}) => {
    if (opensNotifications(init)) return new Response(null, { status: 405 });
    const response = await httpFetch(url, init).catch((error: unknown) => Promise.reject(networkError(error)));
    const { status, headers, body } = response;
    const isEventStream = response.ok && /^text\/event-stream/i.test(headers.get("content-type") ?? "");
    const text = body && ReadableStream.from(encoded(withoutNulls(read(body), isEventStream)));
    const reply = new Response(text, { status, headers });
    if (reply.ok) return reply;

    if (status < 400) throw new ServerFailed(refused(redirected(headers.get("location"))), status);
    // Pass these errors to the library, which uses one of them to detect a server with an older MCP version.
    if (failureOfStatus(status, headers, "").type === "refused") return reply;
    throw new ServerFailed(failureOfStatus(status, headers, await reply.text().catch(() => "")), status);
  };
}

/** The server's notification stream is never opened, as nothing listens. A GET that resumes a reply is sent. */
function opensNotifications({ method, headers }: RequestInit): boolean {
  return method === "GET" && !new Headers(headers).has("last-event-id");
}

async function* encoded(texts: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  for await (const text of texts) yield Buffer.from(text);
}
