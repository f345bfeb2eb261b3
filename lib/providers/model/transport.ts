import { type HttpResponse, sendRequest } from "../../base/http/client.ts";
import { textOf } from "../../base/http/fetch.ts";
import { ProxyError } from "../../base/http/proxy.ts";
import { explain, failureOfResponse } from "./failure.ts";
import { CallFailed } from "./outcome.ts";

const MAX_ERROR_BYTES = 1024 * 1024;

/** The connection was made, so the provider may have the request. */
const LOST_WHILE_WAITING = /^other side closed|^read E[A-Z]+/;

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;
type Answer = { headers: Headers; body: AsyncIterable<Buffer> };

/**
 * Sends what a provider's library would fetch. It returns only a response worth streaming and throws `CallFailed` for
 * the rest, so all providers fail alike.
 */
export async function askProvider(input: string | URL | Request, init: RequestInit = {}): Promise<Answer> {
  const url = new URL(input instanceof Request ? input.url : input);
  const { status, headers, body } = await send(url, init);
  if (status >= 400) throw new CallFailed(failureOfResponse(status, headers, await readErrorBody(body)));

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
    const proxyFault = error instanceof ProxyError ? error.code : undefined;
    if (proxyFault === "PROXY_INVALID") throw refusal(message);
    if (proxyFault === "PROXY_AUTHENTICATION")
      throw new CallFailed({ type: "blocked", code: "bad_credentials", message });
    const interrupted = (signal?.aborted === true && !wasAborted) || LOST_WHILE_WAITING.test(cause);
    throw new CallFailed({ type: "transient", message }, { interrupted });
  }
}

/** A library that is given an empty key, to keep it from the environment's, still writes the key's header. */
function withoutBlankKeys(headers: RequestInit["headers"]): Record<string, string> {
  return Object.fromEntries([...new Headers(headers)].filter(([, value]) => value !== "" && value !== "Bearer"));
}

async function readErrorBody(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body) {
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
