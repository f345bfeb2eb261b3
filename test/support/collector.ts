import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import * as conventions from "@opentelemetry/semantic-conventions/incubating";
import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import type { Api } from "./api.ts";

const NAMES = Object.entries(conventions).flatMap(([constant, name]) => (constant.startsWith("ATTR_") ? [name] : []));

const string = z.strictObject({ stringValue: z.string() }).transform(({ stringValue }) => stringValue);
const value = z.union([
  string,
  z.strictObject({ boolValue: z.boolean() }).transform(({ boolValue }) => boolValue),
  z.strictObject({ intValue: z.string().regex(/^\d+$/) }).transform(({ intValue }) => Number(intValue)),
  z.strictObject({ doubleValue: z.number() }).transform(({ doubleValue }) => doubleValue),
  z.strictObject({ arrayValue: z.strictObject({ values: z.array(string) }) }).transform((v) => v.arrayValue.values),
]);
const key = z.string().refine((name) => name.startsWith("consort.") || NAMES.includes(name), "is in no convention");
const attributes = z
  .array(z.strictObject({ key, value }))
  .transform((pairs) => Object.fromEntries(pairs.map((pair) => [pair.key, pair.value])));
const time = z
  .string()
  .regex(/^\d{19}$/)
  .transform((nanoseconds) => Number(nanoseconds.slice(0, -6)));
const spanId = z.string().regex(/^[\da-f]{16}$/);
const span = z.strictObject({
  traceId: z.string().regex(/^[\da-f]{32}$/),
  traceState: z.string().optional(),
  spanId,
  parentSpanId: spanId.optional(),
  name: z.string().min(1),
  kind: z.literal([1, 3]),
  startTimeUnixNano: time,
  endTimeUnixNano: time,
  attributes,
  events: z.array(z.strictObject({ name: z.string(), timeUnixNano: time, attributes })),
  status: z.strictObject({ code: z.literal(2), message: z.string().optional() }).optional(),
});
const scopeSpans = z.tuple([z.strictObject({ scope: z.object({ name: z.string() }), spans: z.array(span).min(1) })]);
const exportRequest = z.strictObject({
  resourceSpans: z.tuple([z.strictObject({ resource: z.strictObject({ attributes }), scopeSpans })]),
});

type Span = z.infer<typeof span>;
type Answer = { status: number; headers?: Record<string, string>; body?: string } | "hang";

/** An OTLP/HTTP receiver for one test, which fails if a request breaks the encoding or invents an attribute's name. */
export async function startCollector() {
  const problems: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    if (request.url !== "/v1/traces" || !body) return void response.writeHead(404).end();
    const parsed = exportRequest.safeParse(JSON.parse(body));
    if (parsed.error) problems.push(z.prettifyError(parsed.error));
    collector.requests.push({ headers: request.headers, body });
    const answer = collector.answer();
    if (answer === "hang") return;
    if (answer.status === 200) collector.spans.push(...(parsed.data?.resourceSpans[0].scopeSpans[0].spans ?? []));
    response.writeHead(answer.status, { "content-type": "application/json", ...answer.headers });
    response.end(answer.body ?? "{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(problems).toEqual([]);
  });

  const collector = {
    url: `http://127.0.0.1:${server.address().port}`,
    answer: (): Answer => ({ status: 200 }),
    requests: [] as { headers: IncomingHttpHeaders; body: string }[],
    /** Every span that it took, repeats included. */
    spans: [] as Span[],
    /** The spans of a run's trace, once it has come up to this many stops. */
    async traceOf(runId: string, stops = 1): Promise<Span[]> {
      const own = () =>
        collector.spans.filter(({ attributes: a }) => a["consort.run.id"] === runId && a["consort.run.status"]);
      await expect.poll(() => own().length + problems.length).toBeGreaterThanOrEqual(stops);
      expect(problems).toEqual([]);
      return collector.spans.filter(({ traceId }) => traceId === own()[0].traceId);
    },
  };
  return collector;
}

let names = 0;

/** A collector behind an otlp connection with these further settings, both for the length of one test. */
export async function addCollector(api: Api, settings: object = {}) {
  const collector = await startCollector();
  const name = `otel-${++names}`;
  const path = `/v1/connections/${name}`;
  await api.ok("PUT", path, { type: "otlp", baseUrl: collector.url, ...settings });
  onTestFinished(async () => void (await api.send("DELETE", path)));
  return Object.assign(collector, { name, path });
}

/** A line for each span, indented under its parent, with any error. A span with no parent here begins at the margin. */
export function treeOf(spans: Span[]): string[] {
  const isRoot = ({ parentSpanId }: Span) => !spans.some(({ spanId }) => spanId === parentSpanId);
  const linesOf = (siblings: Span[], indent: string): string[] =>
    siblings
      .toSorted((a, b) => a.endTimeUnixNano - b.endTimeUnixNano)
      .flatMap(({ name, spanId, status, attributes }) => [
        `${indent}${name}${status ? ` !${attributes["error.type"]}` : ""}`,
        ...linesOf(
          spans.filter(({ parentSpanId }) => parentSpanId === spanId),
          `${indent}  `,
        ),
      ]);
  return linesOf(spans.filter(isRoot), "");
}

export const CALLER = { traceId: "4bf92f3577b34da6a3ce929d0e0e4736", spanId: "00f067aa0ba902b7" };
export const TRACEPARENT = `00-${CALLER.traceId}-${CALLER.spanId}-01`;
