import { Agent, fetch } from "undici";
import { explain, failureOfResponse } from "./failure.ts";
import { CallFailed } from "./outcome.ts";

const MAX_ERROR_BYTES = 1024 * 1024;

/** The connection was made, so the provider may have the request. */
const LOST_WHILE_WAITING = /other side closed|^read E[A-Z]+/;

/** A reasoning model may be silent for longer than the default 300 s. The caller's signal is the only deadline. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/**
 * The `fetch` under every provider's library. It returns only a response worth streaming and throws `CallFailed` for
 * the rest, so all providers fail alike. It follows no redirect, which would carry the key to another address.
 */
export async function providerFetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const url = new URL(input instanceof Request ? input.url : input);
  const response = await send(url, init);

  if (response.status >= 300 && response.status < 400) {
    const target = response.headers.get("location") ?? "another address";
    throw refusal(`${url.origin} redirected the call to ${target}. Model calls follow no redirect: correct baseUrl.`);
  }
  if (!response.ok) {
    throw new CallFailed(failureOfResponse(response.status, response.headers, await readErrorBody(response)));
  }
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw refusal(`${url.href} answered with a web page, not a model's reply: correct baseUrl.`);
  }
  return response;
}

async function send(url: URL, { method, headers, body, signal }: RequestInit): Promise<Response> {
  try {
    return await fetch(url, {
      method,
      headers: withoutBlankKeys(headers),
      body,
      signal,
      redirect: "manual",
      dispatcher,
    });
  } catch (error) {
    const cause = explain(error);
    const message = `Could not reach ${url.origin}: ${cause}`;
    throw new CallFailed({ type: "transient", message }, { interrupted: LOST_WHILE_WAITING.test(cause) });
  }
}

/** A library that is given an empty key, to keep it from the environment's, still writes the key's header. */
function withoutBlankKeys(headers: RequestInit["headers"]): [string, string][] {
  return [...new Headers(headers)].filter(([, value]) => value !== "" && value !== "Bearer");
}

async function readErrorBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_ERROR_BYTES) break;
    }
  } catch {
    // The status alone still says what to do, and half a body could hold half a key, which redaction would miss.
    return "";
  }
  return Buffer.concat(chunks).toString();
}

function refusal(message: string): CallFailed {
  return new CallFailed({ type: "refused", code: "provider_refused", message });
}
