import { sendRequest } from "./client.ts";

const BODILESS_STATUSES = [204, 205, 304];

/** `sendRequest` with `fetch`'s interface. As with `fetch`, a network error is a TypeError with a cause. */
export async function httpFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { method, headers, signal } = init;
  const fail = (cause: unknown): never => {
    throw signal?.aborted ? signal.reason : new TypeError("The request failed", { cause });
  };
  const { body, ...response } = await sendRequest(new URL(url), {
    method,
    headers,
    body: textOf(init.body),
    signal,
  }).catch(fail);
  if (BODILESS_STATUSES.includes(response.status)) {
    body.resume();
    return new Response(null, response);
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      yield* body;
    } catch (error) {
      fail(error);
    }
  }
  return new Response(ReadableStream.from(chunks()), response);
}

/** Only text is supported: every library that is given this `fetch` sends JSON. */
export function textOf(body: RequestInit["body"]): string | undefined {
  if (body === undefined || body === null || typeof body === "string") return body ?? undefined;
  throw new TypeError("A request's body must be text");
}
