import type { FetchLike } from "@modelcontextprotocol/client";
import { limitedText, serverFetch } from "../fetch.ts";
import { withoutNulls } from "./nulls.ts";

/** The `fetch` for one call or listing. It aborts `call` once the responses total too much. */
export function limitedFetch(call: AbortController): FetchLike {
  const read = limitedText(call);
  return async (url, init = {}) => {
    if (opensNotifications(init)) return new Response(null, { status: 405 });
    return serverFetch(url, init, (body, { ok, headers }) =>
      withoutNulls(read(body), ok && /^text\/event-stream/i.test(headers.get("content-type") ?? "")),
    );
  };
}

/** The server's notification stream is never opened, as nothing listens. A GET that resumes a reply is sent. */
function opensNotifications({ method, headers }: RequestInit): boolean {
  return method === "GET" && !new Headers(headers).has("last-event-id");
}
