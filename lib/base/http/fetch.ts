import { sendRequest } from "./client.ts";

const BODILESS_STATUSES = [204, 205, 304];

/** `sendRequest` for code that expects `fetch`. As with `fetch`, a network fault is a TypeError with a cause. */
export async function httpFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { method, headers, signal } = init;
  const fail = (cause: unknown): never => {
    throw signal?.aborted ? signal.reason : new TypeError("The request failed", { cause });
  };
  const { body, ...head } = await sendRequest(new URL(url), { method, headers, body: textOf(init.body), signal }).catch(
    fail,
  );
  if (BODILESS_STATUSES.includes(head.status)) {
    body.resume();
    return new Response(null, head);
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      yield* body;
    } catch (error) {
      fail(error);
    }
  }
  return new Response(ReadableStream.from(chunks()), head);
}

/** The libraries that Consort gives a `fetch` to send only JSON. */
export function textOf(body: RequestInit["body"]): string | undefined {
  if (body === undefined || body === null || typeof body === "string") return body ?? undefined;
  throw new TypeError("A request's body must be text");
}
