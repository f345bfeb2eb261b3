import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";

/** A request to AWS. Its signature, in a header or in a presigned URL, is read for the caller and the service, and isn't verified. */
export type Call = {
  role: string;
  service: string;
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
};

const CREDENTIAL = /(?<role>[^/=]+)\/\d+\/[\w-]+\/(?<service>[\w-]+)\/aws4_request/;

export async function readCall(request: IncomingMessage): Promise<Call> {
  const { method = "", headers } = request;
  const url = new URL(request.url ?? "", `http://${headers.host}`);
  const signature = headers.authorization ?? url.searchParams.get("X-Amz-Credential") ?? "";
  const { role = "nobody", service = "unsigned" } = CREDENTIAL.exec(signature)?.groups ?? {};
  return { role, service, method, url, headers, body: await buffer(request) };
}

/** For the services that speak AWS's JSON protocol. */
export function operationOf({ headers }: Call): string {
  return String(headers["x-amz-target"] ?? "").replace(/^.*\./, "");
}

export function inputOf({ body }: Call) {
  return JSON.parse(body.toString());
}
