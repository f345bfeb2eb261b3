import { createMcpHandler, isInitializeRequest, isSpecType } from "@modelcontextprotocol/server";
import { z } from "zod";
import { isTooDeep, TOO_DEEP } from "../../../../lib/base/json.ts";
import { parseUnrounded } from "../../../../lib/base/numbers.ts";
import { parseWith } from "../../../../lib/base/problem.ts";
import { accepted, Refusal } from "../../../../lib/base/refusal.ts";
import type { RouteRequest } from "../../route.ts";
import { patienceOf } from "../patience.ts";
import { submitPushed } from "./asking.ts";
import type { Call } from "./call.ts";
import { serverFor } from "./server.ts";
import { callTag, cancelCall, newSessionId, SESSION_HEADER, sessionOf } from "./session.ts";

/** The default is inside the minute after which most clients give up on a call. */
const querySchema = z.strictObject({ wait: z.coerce.number<number>().min(0).max(600).default(45) });

/** Undefined leaves it to the SDK to say that the body isn't JSON. */
function messageOf(source: string): unknown {
  try {
    return parseUnrounded(source, "whole");
  } catch {
    return undefined;
  }
}

/** Ends only when `work` has. A Lambda is frozen once its response ends, and a cancel may still be on its way. */
function outlasting(body: ReadableStream<Uint8Array>, work: () => Promise<unknown>): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await reader.read();
      if (!done) return controller.enqueue(value);
      await work();
      controller.close();
    },
    async cancel(reason): Promise<void> {
      await reader.cancel(reason);
      await work();
    },
  });
}

export async function serveMcp({
  platform,
  caller,
  source,
  trace,
  http,
}: RouteRequest<unknown, unknown, unknown>): Promise<Response> {
  const { request, canStream } = http;
  const { wait } = accepted(parseWith(querySchema, Object.fromEntries(new URL(request.url).searchParams)));
  const patience = patienceOf(http, wait);
  const session = sessionOf(request.headers);
  const call: Call = { platform, caller, trace, patience, canStream, session };
  const message = messageOf(source);
  if (isTooDeep(message)) throw new Refusal("malformed", `The body ${TOO_DEEP}`);

  const working: Promise<unknown>[] = [];
  const handler = createMcpHandler(({ era }) => serverFor(call, era, working), {
    responseMode: canStream ? "sse" : "auto",
    // Nothing is ever announced, and a subscription would hold a Lambda for nothing.
    maxSubscriptions: 0,
  });
  const response = await handler.fetch(request, { parsedBody: message });
  const headers = new Headers(response.headers);
  if (response.ok && isInitializeRequest(message))
    headers.set(SESSION_HEADER, newSessionId(message.params.capabilities));

  // The SDK accepts these two and drops them, as they are about a call that another of its servers has.
  if (response.status === 202 && session) {
    await submitPushed(call, message);
    const cancelled = isSpecType.CancelledNotification(message) ? message.params.requestId : undefined;
    if (cancelled !== undefined) {
      const open = {
        waitSeconds: (patience.until - Date.now()) / 1000,
        staysOpenAtPause: canStream && session.showsForms,
      };
      await cancelCall(platform, caller.actor, callTag(caller.actor, session, cancelled), open);
    }
  }

  const body = response.body && outlasting(response.body, () => Promise.allSettled(working));
  return new Response(body, { status: response.status, headers });
}
