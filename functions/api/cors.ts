import type { APIGatewayProxyEventV2 } from "aws-lambda";
import type { Reply } from "./http.ts";
import { problemReply } from "./problem.ts";

type Handler<Rest extends unknown[]> = (event: APIGatewayProxyEventV2, ...rest: Rest) => Promise<Reply>;

/** The most that Chromium honours. */
const PREFLIGHT_SECONDS = 7200;

/** MCP's specification has a server refuse an `Origin` that it doesn't know, whatever else the request carries. */
const MCP_PATH = /^\/mcp(\/|$)/;

/** Credentials are never allowed: a key travels in a header, and no route reads a cookie. */
export function corsHeaders(allowed: readonly string[], origin: string | undefined): Record<string, string> {
  if (origin === undefined || !allowed.includes(origin)) return {};
  return { "access-control-allow-origin": origin, "access-control-expose-headers": "*" };
}

export function foreignOriginReply(): Reply {
  return problemReply(
    403,
    "This Origin is not allowed. List it in the stack's allowedOrigins, or give it to consort serve --allow-origin",
  );
}

/** The answer to a preflight, which carries no key, or to a request that its origin alone rules out. */
function replyForOrigin(allowed: readonly string[], event: APIGatewayProxyEventV2): Reply | undefined {
  const { origin, host, "access-control-request-method": method } = event.headers;
  if (origin === undefined) return undefined;
  const isPreflight = event.requestContext.http.method === "OPTIONS" && method !== undefined;
  if (!allowed.includes(origin)) {
    const isOwn = URL.canParse(origin) && new URL(origin).host === host;
    return isPreflight || (MCP_PATH.test(event.rawPath) && !isOwn) ? foreignOriginReply() : undefined;
  }
  if (!isPreflight) return undefined;
  const headers = {
    "access-control-allow-methods": "GET, POST, PUT, DELETE",
    // No list could name them all: MCP makes headers from a tool's parameters.
    "access-control-allow-headers": event.headers["access-control-request-headers"] ?? "authorization",
    "access-control-max-age": String(PREFLIGHT_SECONDS),
  };
  return { statusCode: 204, headers };
}

/** Lets pages at the allowed origins call the API and read all that it answers, refusals and streams included. */
export function withCors<Rest extends unknown[]>(allowed: readonly string[], handler: Handler<Rest>): Handler<Rest> {
  return async (event: APIGatewayProxyEventV2, ...rest: Rest): Promise<Reply> => {
    const reply = replyForOrigin(allowed, event) ?? (await handler(event, ...rest));
    if (allowed.length === 0) return reply;
    const vary = reply.headers?.vary ? `${reply.headers.vary}, origin` : "origin";
    return { ...reply, headers: { ...reply.headers, ...corsHeaders(allowed, event.headers.origin), vary } };
  };
}
