import { httpFetch } from "../../base/http/fetch.ts";
import { failureOfStatus, networkError, ReplyTooLarge, refused, ServerFailed } from "./failure.ts";
import { redirected, sentTooMuch } from "./wording.ts";

/** Room for a result of 5 MB that comes twice, as text and as structured content, and for its escapes. */
const MAX_REPLY_MB = 12;

export const MAX_REPLY_BYTES = MAX_REPLY_MB * 1024 * 1024;

export function replyTooLarge(): ReplyTooLarge {
  return new ReplyTooLarge(refused(sentTooMuch(MAX_REPLY_MB)));
}

/**
 * A tool server's response, with `read` applied to its body. Network errors, redirects and the statuses that mean "later" or
 * "wrong key" are thrown as `ServerFailed`. Other refusals are left for the protocol's library, which reads their bodies.
 */
export async function serverFetch(
  url: string | URL,
  init: RequestInit,
  read: (body: AsyncIterable<Uint8Array>, response: Response) => AsyncIterable<string> = limitedText(),
): Promise<Response> {
  const response = await httpFetch(url, init).catch((error: unknown) => Promise.reject(networkError(error)));
  const { status, headers, body } = response;
  const reply = new Response(body && ReadableStream.from(encoded(read(body, response))), { status, headers });
  if (reply.ok) return reply;

  if (status < 400) throw new ServerFailed(refused(redirected(headers.get("location"))), status);
  if (failureOfStatus(status, headers, "").type === "refused") return reply;
  throw new ServerFailed(failureOfStatus(status, headers, await reply.text().catch(() => "")), status, headers);
}

/** Decodes bodies, and aborts `call` once they total more than `MAX_REPLY_BYTES`. */
export function limitedText(
  call: AbortController = new AbortController(),
): (body: AsyncIterable<Uint8Array>) => AsyncGenerator<string> {
  let bytes = 0;
  return async function* (body) {
    const decoder = new TextDecoder();
    try {
      for await (const chunk of body) {
        bytes += chunk.length;
        if (bytes > MAX_REPLY_BYTES) call.abort(replyTooLarge());
        call.signal.throwIfAborted();
        yield decoder.decode(chunk, { stream: true });
      }
    } catch (error) {
      throw error instanceof ReplyTooLarge ? error : networkError(error);
    }
  };
}

export function headersOf({ apiKey, headers }: { apiKey?: string; headers?: Record<string, string> }): Headers {
  const all = new Headers(headers);
  if (apiKey !== undefined && !all.has("authorization")) all.set("authorization", `Bearer ${apiKey}`);
  return all;
}

async function* encoded(texts: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  for await (const text of texts) yield Buffer.from(text);
}
