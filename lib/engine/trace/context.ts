import { sha256 } from "../../store/hash.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { CallerSpan } from "../../store/traces.ts";

// W3C Trace Context, and the ids of a run's spans. Ids are derived, so whoever works one out gets the same.

/** The two headers, as they were received or as they are to be sent. */
export type TraceHeaders = { traceparent?: string; tracestate?: string };

export type TracedRun = Pick<RunRecord, "id" | "createdAt" | "callerSpan">;

const TRACEPARENT = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(-.*)?$/;

/** As much as W3C asks to be passed on, and nothing that a header can't hold. */
const TRACESTATE = /^[\t\x20-\x7e]{1,512}$/;

/** Undefined for a header that isn't valid, which starts a new trace. Only a later version may have more fields. */
export function callerSpanOf({ traceparent = "", tracestate = "" }: TraceHeaders): CallerSpan | undefined {
  const [, version, traceId, spanId, flags = "", more] = TRACEPARENT.exec(traceparent.trim()) ?? [];
  if (!traceId || !spanId || (version === "00" && more)) return undefined;
  const state = TRACESTATE.exec(tracestate.trim())?.[0];
  return { traceId, spanId, isSampled: Number.parseInt(flags, 16) % 2 === 1, state };
}

export function traceIdOf({ id, createdAt, callerSpan }: TracedRun): string {
  return callerSpan?.traceId ?? sha256(JSON.stringify([id, createdAt])).slice(0, 32);
}

export function spanIdOf({ id, createdAt }: TracedRun, ...parts: (string | number | undefined)[]): string {
  return sha256(JSON.stringify([id, createdAt, ...parts])).slice(0, 16);
}

export function toolSpanId(run: TracedRun, turn: string, { reply, index }: { reply: number; index: number }): string {
  return spanIdOf(run, "tool", turn, reply, index);
}

/** What a tool is sent with a call. Nothing unless the run's caller traces, as a turn doesn't know of collectors. */
export function toolTraceHeaders(
  run: TracedRun,
  turn: string,
  call: { reply: number; index: number },
): Record<string, string> {
  if (!run.callerSpan) return {};
  const { traceId, isSampled, state } = run.callerSpan;
  const traceparent = `00-${traceId}-${toolSpanId(run, turn, call)}-${isSampled ? "01" : "00"}`;
  return { traceparent, ...(state && { tracestate: state }) };
}
