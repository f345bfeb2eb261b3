import type { Writable } from "node:stream";
import type { APIGatewayProxyEvent, APIGatewayProxyEventV2, Context } from "aws-lambda";
import type { Log } from "../../lib/platform/platform.ts";
import type { StreamingApiHandler } from "../api/handler.ts";
import type { Reply } from "../api/http.ts";
import { sendReply } from "./response.ts";
import { baseUrlOf, httpEventOf } from "./rest-event.ts";

type StreamHandler = (event: APIGatewayProxyEvent, response: Writable, context: Context) => Promise<void>;

/** Before the function's timeout: when a route must have ended its response, and when one that hasn't is cut off. */
const DEADLINE_MARGIN_MS = 10_000;
const CUT_OFF_MARGIN_MS = 5000;

/** API Gateway cuts a response after five minutes of silence, and only an event stream has heartbeats. */
const SILENT_MS = 270_000;

function deadlineOf({ headers }: APIGatewayProxyEventV2, msLeft: number): number {
  const longest = headers.accept?.includes("text/event-stream") ? Number.POSITIVE_INFINITY : SILENT_MS;
  return Date.now() + Math.min(longest, msLeft - DEADLINE_MARGIN_MS);
}

/** The console takes the root of its origin for the API, and here a stage's name comes between. */
function toConsole({ httpMethod, resource, stageVariables }: APIGatewayProxyEvent): Reply | undefined {
  const location = stageVariables?.consoleUrl;
  return httpMethod === "GET" && resource === "/" && location ? { statusCode: 302, headers: { location } } : undefined;
}

/**
 * The whole API behind a REST API that streams. Lambda doesn't stop a function whose client has left, and may give no
 * sign of it, so work stops at any sign, and otherwise at the deadline.
 */
export function streamHandler(api: StreamingApiHandler, log: Log): StreamHandler {
  return async (restEvent: APIGatewayProxyEvent, response: Writable, context: Context): Promise<void> => {
    const [began, msLeft] = [Date.now(), context.getRemainingTimeInMillis()];
    const stop = new AbortController();
    let cutShort: string | undefined;
    const stopFor = (reason: string) => (): void => {
      cutShort ??= reason;
      stop.abort();
    };
    response.on("close", stopFor("client left")).on("error", stopFor("client left"));
    const timer = setTimeout(stopFor("deadline"), msLeft - CUT_OFF_MARGIN_MS);

    const event = httpEventOf(restEvent);
    const door = { signal: stop.signal, baseUrl: baseUrlOf(restEvent), deadline: deadlineOf(event, msLeft) };
    let reply: Reply | undefined;
    try {
      reply = toConsole(restEvent) ?? (await api(event, context, door));
      await sendReply(response, reply, stop.signal);
    } finally {
      clearTimeout(timer);
      // This is the door's access log. It has no header, query or body, so no key or prompt.
      const { method, path, sourceIp: ip } = event.requestContext.http;
      const outcome = { status: reply?.statusCode, latencyMs: Date.now() - began, cutShort };
      log.info("A request ended", { requestId: event.requestContext.requestId, ip, method, path, ...outcome });
      // Whatever a route left running would otherwise be frozen, and wake in another client's request.
      stop.abort();
    }
  };
}
