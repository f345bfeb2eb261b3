import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { corsHeaders, foreignOriginReply, withCors } from "../../../functions/api/cors.ts";
import type { Door, Reply } from "../../../functions/api/http.ts";
import { problemReply } from "../../../functions/api/problem.ts";
import { MAX_REQUEST_BYTES } from "../../../functions/api/request.ts";

/** Answers a request that isn't the API's. Undefined leaves it to the API. */
export type Bypass = (request: IncomingMessage, response: ServerResponse) => Promise<void> | undefined;
export type Gateway = { url: string; isBusy(): boolean; close(): Promise<void> };

/** As long as the streaming function has on AWS. */
const RESPONSE_MS = 14 * 60 * 1000;

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Stands where API Gateway does on AWS: HTTP in, a Lambda event out. */
export async function openGateway(
  port: number,
  invoke: (event: APIGatewayProxyEventV2, door: Door) => Promise<Reply>,
  bypass: Bypass,
  allowedOrigins: readonly string[] = [],
): Promise<Gateway> {
  const api = withCors(allowedOrigins, invoke);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = refuseStranger(request, allowedOrigins);
    if (refusal) return send(response, refusal);
    // A page's uploads and downloads bypass the API, all but their preflights.
    setHead(response, { headers: corsHeaders(allowedOrigins, request.headers.origin) });
    const bypassed = request.method === "OPTIONS" ? undefined : bypass(request, response);
    if (bypassed) return bypassed;
    const left = new AbortController();
    response.on("close", () => response.writableFinished || left.abort());
    const door = { signal: left.signal, deadline: Date.now() + RESPONSE_MS, baseUrl: `http://${request.headers.host}` };
    const reply = await api(await eventOf(request), door);
    if (!reply.stream) return send(response, reply);
    setHead(response, reply).flushHeaders();
    await pipeline(reply.stream, response);
  }

  const answering = new Set<Promise<unknown>>();
  const server = createServer((request, response) => {
    const answered = answer(request, response)
      // The handler answers its own errors, so this is a client that went away.
      .catch(() => response.destroy())
      .finally(() => answering.delete(answered));
    answering.add(answered);
  });
  // Longer than clients keep a connection, so that none sends a request down one that is being closed.
  server.keepAliveTimeout = 65_000;
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.address();
  return {
    url: `http://127.0.0.1:${typeof address === "object" ? address?.port : port}`,
    isBusy: (): boolean => answering.size > 0,
    async close(): Promise<void> {
      const closed = once(server.close(), "close");
      // Requests in hand get a moment to be answered; a stalled upload doesn't hold the process.
      const cut = setTimeout(() => server.closeAllConnections(), 2000);
      await Promise.all(answering);
      clearTimeout(cut);
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Any web page can make a browser call loopback, and can point a name of its own at it. */
function refuseStranger(
  { headers: { host = "", origin } }: IncomingMessage,
  allowed: readonly string[],
): Reply | undefined {
  if (!LOOPBACK_HOST.test(host) || !URL.canParse(`http://${host}`))
    return problemReply(403, "The local API answers only to the Host localhost or 127.0.0.1");
  if (origin !== undefined && origin !== `http://${host}` && !allowed.includes(origin)) return foreignOriginReply();
  return undefined;
}

/** Keeps just enough of an oversized body for the handler to refuse it. */
async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    if (size <= MAX_REQUEST_BYTES) chunks.push(chunk);
    size += chunk.length;
  }
  return Buffer.concat(chunks);
}

async function eventOf(request: IncomingMessage): Promise<APIGatewayProxyEventV2> {
  const [path = "/", ...query] = (request.url ?? "/").split("?");
  const now = new Date();
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath: path,
    rawQueryString: query.join("?"),
    headers: Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name, String(value)])),
    body: (await bodyOf(request)).toString("base64"),
    isBase64Encoded: true,
    requestContext: {
      accountId: "local",
      apiId: "local",
      domainName: request.headers.host ?? "",
      domainPrefix: "",
      http: { method: request.method ?? "GET", path, protocol: "HTTP/1.1", sourceIp: "127.0.0.1", userAgent: "" },
      requestId: randomUUID(),
      routeKey: "$default",
      stage: "$default",
      time: now.toISOString(),
      timeEpoch: now.getTime(),
    },
  };
}

function setHead(response: ServerResponse, { statusCode = 200, headers = {} }: Reply): ServerResponse {
  response.statusCode = statusCode;
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, String(value));
  return response;
}

export function send(response: ServerResponse, reply: Reply): void {
  setHead(response, reply).end(Buffer.from(reply.body ?? "", reply.isBase64Encoded ? "base64" : "utf8"));
}
