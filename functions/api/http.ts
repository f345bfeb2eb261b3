import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from "aws-lambda";

// Between Lambda's events and the web's `Request` and `Response`, in which streams and other protocols' SDKs work.

/** What a host knows of the connection on which a request came. */
export type Door = {
  /** Aborts when the client has left. */
  signal: AbortSignal;
  /** The time by which a response must have ended. */
  deadline: number;
  /** Where clients reach the API, with no slash at its end. By default, the request's host over HTTPS. */
  baseUrl?: string;
};

export type Http = {
  request: Request;
  baseUrl: string;
  /** If not, the client gets nothing of a response until it has ended. */
  canStream: boolean;
  deadline: number;
};

export type Reply = APIGatewayProxyStructuredResultV2 & { stream?: ReadableStream<Uint8Array> };

/** What a `Request` refuses in a header's value. API Gateway decodes UTF-8, so it may pass any character. */
const NOT_IN_HEADER = /[^\t\x20-\xff]/g;

/** A `Request`'s signal stops following the door's once the request is collected, and a route may keep only the signal. */
const requestsByDoor = new WeakMap<AbortSignal, Request>();

export function httpOf(event: APIGatewayProxyEventV2, source: string, door: Door, canStream: boolean): Http {
  const { rawPath, rawQueryString, requestContext } = event;
  const { signal, deadline, baseUrl = `https://${requestContext.domainName}` } = door;
  const { method } = requestContext.http;
  const request = new Request(`${baseUrl}${rawPath}${rawQueryString ? `?${rawQueryString}` : ""}`, {
    method,
    headers: Object.entries(event.headers).map(([name, value = ""]): [string, string] => [
      name,
      value.replace(NOT_IN_HEADER, "?"),
    ]),
    body: method === "GET" || source === "" ? undefined : source,
    signal,
  });
  requestsByDoor.set(signal, request);
  return { request, baseUrl, canStream, deadline };
}

export async function replyOf(response: Response, canStream: boolean): Promise<Reply> {
  const reply = { statusCode: response.status, headers: Object.fromEntries(response.headers) };
  const isStream = canStream && response.headers.get("content-type")?.startsWith("text/event-stream");
  return isStream && response.body ? { ...reply, stream: response.body } : { ...reply, body: await response.text() };
}
