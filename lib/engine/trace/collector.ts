import { z } from "zod";
import { type OtlpConnection, tracesUrl } from "../../providers/connection/otlp.ts";
import { retryAfter } from "../../providers/model/failure.ts";
import { parseJsonObject } from "../../providers/model/json-object.ts";
import { readShortBody } from "../../providers/model/transport.ts";
import { type Failure, post } from "../event/post.ts";
import { encodeRequest } from "./otlp.ts";

/**
 * The one answer that blames the spans. OTLP would also give up after a 401 or a 500, but a collector that is restarting,
 * or whose key is being replaced, answers so too, and must lose no trace.
 */
const BAD_DATA = 400;

const partialSuccessSchema = z.object({
  partialSuccess: z.object({ rejectedSpans: z.coerce.number().int().positive() }),
});

/** Of a reply, only the status and a count are passed on. Its text could echo a header or a span. */
export function postSpans(
  collector: OtlpConnection,
  spans: readonly string[],
  signal: AbortSignal,
): Promise<Failure | { rejectedSpans: number }> {
  const request = { url: tracesUrl(collector), headers: new Headers(collector.headers), body: encodeRequest(spans) };
  return post(request, signal, async ({ status, headers, body }) => {
    const failure = `HTTP ${status}`;
    if (status >= 300) return { failure, isFinal: status === BAD_DATA, retryAfterSeconds: retryAfter(headers, "") };
    // A tracing tool's web interface answers any path with its page.
    if (headers.get("content-type")?.includes("text/html")) return { failure: `${failure} with a web page` };
    // The spans are taken, even if the rest of the reply never comes.
    const reply = await readShortBody(body);
    return {
      rejectedSpans: partialSuccessSchema.safeParse(parseJsonObject(reply)).data?.partialSuccess.rejectedSpans ?? 0,
    };
  });
}
