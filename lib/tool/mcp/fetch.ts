import type { FetchLike } from "@modelcontextprotocol/client";
import { Agent, fetch } from "undici";
import { explain } from "../../model/failure.ts";
import { connectionFailed, redirected, sentTooMuch } from "../stand-ins.ts";
import { failureOfStatus, refused, SentTooMuch, ServerFailed } from "./failure.ts";

/** Room for a result of 5 MB that comes twice, as text and as structured content, and for its escapes. */
const MAX_SESSION_MB = 12;

/** A tool may be silent for longer than the default 300 s. The session's signal is the only deadline. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/**
 * The `fetch` under one session. It follows no redirect, which would carry the key elsewhere and send a call twice.
 * Once the replies add up to too much it reads no further, and aborts `session`.
 */
export function sessionFetch(session: AbortController): FetchLike {
  let bytes = 0;
  const count = (chunk: Uint8Array): void => {
    bytes += chunk.length;
    if (bytes <= MAX_SESSION_MB * 1024 * 1024) return;
    session.abort(new SentTooMuch(refused(sentTooMuch(MAX_SESSION_MB))));
    throw session.signal.reason;
  };

  return async (url, init = {}) => {
    if (opensNotifications(init)) return new Response(null, { status: 405 });
    const response = await send(url, init);
    const { status, headers } = response;
    const body = response.body && ReadableStream.from(counted(response.body, count));
    const reply = new Response(body, { status, headers });
    if (reply.ok) return reply;

    if (status < 400) throw new ServerFailed(refused(redirected(headers.get("location"))), status);
    // The library reads plain refusals itself: one of them is how it learns that a server speaks an older protocol.
    if (failureOfStatus(status, headers, "").type === "refused") return reply;
    throw new ServerFailed(failureOfStatus(status, headers, await reply.text().catch(() => "")), status);
  };
}

/** A session this short has no use for the server's own stream. A GET that resumes a reply does go out. */
function opensNotifications({ method, headers }: RequestInit): boolean {
  return method === "GET" && !new Headers(headers).has("last-event-id");
}

async function send(url: string | URL, { method, headers, body, signal }: RequestInit): Promise<Response> {
  try {
    return await fetch(url, {
      method,
      headers: [...new Headers(headers)],
      body,
      signal,
      redirect: "manual",
      dispatcher,
    });
  } catch (error) {
    throw networkFault(error);
  }
}

async function* counted(
  body: AsyncIterable<Uint8Array>,
  count: (chunk: Uint8Array) => void,
): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of body) {
      count(chunk);
      yield chunk;
    }
  } catch (error) {
    throw networkFault(error);
  }
}

function networkFault(error: unknown): ServerFailed {
  return new ServerFailed({ type: "transient", message: connectionFailed(explain(error)) });
}
