import { type AGUIEvent, EventType } from "@ag-ui/core";
import { ResumeEntrySchema, RunAgentInputSchema } from "@ag-ui/core/schemas";
import { EventEncoder } from "@ag-ui/encoder";
import { z } from "zod";
import { parseWith } from "../../../../lib/base/problem.ts";
import { accepted } from "../../../../lib/base/refusal.ts";
import { failureText } from "../../failure.ts";
import type { RouteRequest } from "../../route.ts";
import { eventStream } from "../../sse.ts";
import { readJson } from "../json-body.ts";
import { patienceOf } from "../patience.ts";
import { eventsOf } from "./events.ts";
import { actOn } from "./input.ts";

type Request = RouteRequest<{ name: string }, unknown, unknown>;

/** Each entry of `resume` is looked up, and no response has as many interrupts as this allows. */
const inputSchema = RunAgentInputSchema.extend({
  threadId: z.string().min(1),
  resume: z.array(ResumeEntrySchema).max(100).optional(),
});

async function* framesOf({ platform, http }: Request, events: AsyncIterable<AGUIEvent>): AsyncGenerator<string> {
  const encoder = new EventEncoder();
  try {
    for await (const event of events) yield encoder.encodeSSE(event);
  } catch (error) {
    const message = failureText(platform, error, new URL(http.request.url).pathname);
    yield encoder.encodeSSE({ type: EventType.RUN_ERROR, code: "stream_failed", message });
  }
}

/** Whatever is refused is refused before the stream begins, with the status that any other route would give. */
export async function respond(request: Request): Promise<Response> {
  const { platform, caller, params, source, http, trace } = request;
  const input = accepted(parseWith(inputSchema, readJson(source, ["forwardedProps", "payload"])));
  const subjects = await actOn({ platform, caller, protocol: params.name, trace }, input);
  const exchange = { platform, input, patience: patienceOf(http), showsDrafts: http.canStream };
  return eventStream(http, framesOf(request, eventsOf(exchange, subjects)));
}
