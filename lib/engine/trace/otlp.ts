import { wellFormed } from "../../providers/model/well-formed.ts";

// OTLP's JSON encoding: hex ids, numbers for enums, and decimal strings for 64-bit integers.

/** A number is an integer. An attribute that is undefined is left out. */
type Value = string | number | boolean | string[] | { double: number };
export type Attributes = Record<string, Value | undefined>;

export type SpanEvent = { name: string; atMs: number; attributes: Attributes };

export type Span = {
  id: string;
  parentId: string | undefined;
  name: string;
  /** Whether it is a call to another service. */
  isClient?: boolean;
  startMs: number;
  endMs: number;
  attributes: Attributes;
  events?: SpanEvent[];
  error?: { type: string; message?: string };
};

const KIND = { internal: 1, client: 3 };
const STATUS_ERROR = 2;

/** The latest are kept. OpenTelemetry's SDKs have the same limit. */
const MAX_EVENTS = 128;

function encodeValue(value: Value): object {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number") return { intValue: String(value) };
  return Array.isArray(value) ? { arrayValue: { values: value.map(encodeValue) } } : { doubleValue: value.double };
}

function encodeAttributes(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: encodeValue(value) },
  );
}

function nanoseconds(ms: number): string {
  return `${Math.round(ms)}000000`;
}

export function encodeSpan(trace: { id: string; state?: string }, span: Span): string {
  const { events = [], error } = span;
  const encoded = {
    traceId: trace.id,
    traceState: trace.state,
    spanId: span.id,
    parentSpanId: span.parentId,
    name: span.name,
    kind: span.isClient ? KIND.client : KIND.internal,
    startTimeUnixNano: nanoseconds(span.startMs),
    endTimeUnixNano: nanoseconds(Math.max(span.startMs, span.endMs)),
    attributes: encodeAttributes({ ...span.attributes, "error.type": error?.type }),
    events: events.slice(-MAX_EVENTS).map(({ name, atMs, attributes }) => ({
      name,
      timeUnixNano: nanoseconds(atMs),
      attributes: encodeAttributes(attributes),
    })),
    droppedEventsCount: events.length > MAX_EVENTS ? events.length - MAX_EVENTS : undefined,
    status: error && { code: STATUS_ERROR, message: error.message },
  };
  return JSON.stringify(wellFormed(encoded));
}

/** The body of a request, from encoded spans. */
export function encodeRequest(spans: readonly string[]): string {
  const resource = JSON.stringify({ attributes: encodeAttributes({ "service.name": "consort" }) });
  return `{"resourceSpans":[{"resource":${resource},"scopeSpans":[{"scope":{"name":"consort"},"spans":[${spans.join(",")}]}]}]}`;
}
