import { randomBytes } from "node:crypto";
import { z } from "zod";
import { Refusal } from "../../base/refusal.ts";
import { postSpans } from "../../engine/trace/collector.ts";
import { encodeSpan } from "../../engine/trace/otlp.ts";
import type { Platform } from "../../platform/platform.ts";
import { tracesUrl } from "../../providers/connection/otlp.ts";
import { describeConnection, resolveConnection } from "../../providers/connection/registry.ts";

export const collectorCheckSchema = z
  .object({
    passed: z.boolean(),
    traceId: z.string().describe("Of the trace that was sent, whose one span is named `consort connection test`"),
    problem: z.object({ message: z.string(), advice: z.string() }).optional(),
  })
  .meta({ id: "CollectorCheck" });
type CollectorCheck = z.infer<typeof collectorCheckSchema>;

const ADVICE: [failure: RegExp, advice: string][] = [
  [/^HTTP 40[137]/, "Check the connection's headers."],
  [/^HTTP (3|40[45])|web page/, "Give the address of the OTLP/HTTP receiver itself, which is usually on port 4318."],
  [/^HTTP 4(00|15)/, "It may take only protobuf. An OpenTelemetry Collector in front of it can convert."],
  [/^HTTP|^a partial/, "The collector's own log should have the cause."],
];
const UNREACHED = "Check that the backend can reach it, and that the port is OTLP/HTTP's (4318) and not gRPC's (4317).";

/** Sends one span as a run's are sent. Nothing is retried or stored. */
export async function checkCollector(platform: Platform, name: string): Promise<CollectorCheck> {
  const { type } = await describeConnection(platform, name);
  const connection = await resolveConnection(platform, name);
  if (typeof connection === "string") throw new Refusal("conflict", connection);
  if (connection.type !== "otlp")
    throw new Refusal("conflict", `The connection "${name}" has the type ${type}; only otlp is sent traces`);

  const [traceId, id, now] = [randomBytes(16).toString("hex"), randomBytes(8).toString("hex"), Date.now()];
  const span = { id, parentId: undefined, name: "consort connection test", startMs: now, endMs: now, attributes: {} };
  const posted = await postSpans(connection, [encodeSpan({ id: traceId }, span)], platform.closing);
  if (!("failure" in posted) && posted.rejectedSpans === 0) return { passed: true, traceId };
  const failure = "failure" in posted ? posted.failure : "a partial success that rejected it";
  const advice = ADVICE.find(([pattern]) => pattern.test(failure))?.[1] ?? UNREACHED;
  return {
    passed: false,
    traceId,
    problem: { message: `${tracesUrl(connection)} did not take the span: ${failure}`, advice },
  };
}
