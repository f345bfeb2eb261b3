import type { Readable } from "node:stream";
import { sendRequest } from "./client.ts";

type SdkRequest = {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query?: Record<string, string>;
  headers: Record<string, string>;
  body?: string | Uint8Array;
};
type SdkResponse = { statusCode: number; headers: Record<string, string>; body: Readable };

/** A `requestHandler` for the AWS SDK's calls to STS and SSO. The SDK's own handler ignores the proxy variables. */
export function sdkHandler(signal: AbortSignal): { handle(request: SdkRequest): Promise<{ response: SdkResponse }> } {
  return {
    async handle({ method, protocol, hostname, port, path, query, headers, body }) {
      const url = new URL(`${protocol}//${hostname}${port ? `:${port}` : ""}${path}`);
      url.search = new URLSearchParams(query).toString();
      const reply = await sendRequest(url, { method, headers, body, signal });
      return { response: { statusCode: reply.status, headers: Object.fromEntries(reply.headers), body: reply.body } };
    },
  };
}
