import { type HttpResponse, sendRequest } from "../../base/http/client.ts";
import { textOf } from "../../base/http/fetch.ts";
import { ProxyError } from "../../base/http/proxy.ts";
import { explain, failureOfResponse } from "./failure.ts";
import { CallFailed } from "./outcome.ts";

const MAX_ERROR_BYTES = 1024 * 1024;

/** The connection was made, so the provider may have the request. */
const LOST_WHILE_WAITING = /^other side closed|^read E[A-Z]+/;

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;
type ProviderResponse = { headers: Headers; body: AsyncIterable<Buffer> };

/**
 * Sends a request for a provider's library. Returns only a successful response and throws `CallFailed` for any other,
 * so that errors are classified the same way for every provider.
 */
export async function askProvider(input: string | URL | Request, init: RequestInit = {}): Promise<ProviderResponse> {
  const url = new URL(input instanceof Request ? input.url : input);
  const { status, headers, body } = await send(url, init);
  if (status >= 400) throw new CallFailed(failureOfResponse(status, headers, await readShortBody(body)));

  if (status >= 300) {
    body.destroy();
    const target = headers.get("location") ?? "another address";
    throw refusal(`${url.origin} redirected the call to ${target}. Model calls follow no redirect: correct baseUrl.`);
  }
  if (headers.get("content-type")?.startsWith("text/html")) {
    body.destroy();
    throw refusal(`${url.href} answered with a web page, not a model's reply: correct baseUrl.`);
  }
  return { headers, body };
}

async function send(url: URL, { method, headers, body, signal }: RequestInit): Promise<HttpResponse> {
  const wasAborted = signal?.aborted;
  try {
    return await sendRequest(url, { method, headers: withoutBlankKeys(headers), body: textOf(body), signal });
  } catch (error) {
    const cause = explain(error);
    const message = `Could not reach ${url.origin}: ${cause}`;
    const proxyCode = error instanceof ProxyError ? error.code : undefined;
    if (proxyCode === "PROXY_INVALID") throw refusal(message);
    if (proxyCode === "PROXY_AUTHENTICATION")
      throw new CallFailed({ type: "blocked", code: "bad_credentials", message });
    const interrupted = (signal?.aborted === true && !wasAborted) || LOST_WHILE_WAITING.test(cause);
    throw new CallFailed({ type: "transient", message }, { interrupted });
  }
}

/** Libraries get an empty key so that they don't read one from the environment, but still write its header. */
function withoutBlankKeys(headers: RequestInit["headers"]): Record<string, string> {
  return Object.fromEntries([...new Headers(headers)].filter(([, value]) => value !== "" && value !== "Bearer"));
}

/** For a reply of which only the start matters. Empty if it breaks off. */
export async function readShortBody(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_ERROR_BYTES) break;
    }
  } catch {
    // The status is enough to classify the error, and a partial body could hold a partial key that redaction misses.
    return "";
  }
  return Buffer.concat(chunks).toString();
}

function refusal(message: string): CallFailed {
  return new CallFailed({ type: "refused", code: "provider_refused", message });
}
