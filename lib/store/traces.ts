import { z } from "zod";
import { usageSchema } from "./usage.ts";

/** The span under which a run was started, as W3C Trace Context gives it. */
const callerSpanSchema = z.object({
  traceId: z.string(),
  spanId: z.string(),
  isSampled: z.boolean(),
  state: z.string().optional(),
});
export type CallerSpan = z.infer<typeof callerSpanSchema>;

/**
 * A run's work up to a stop, from the stop before it if there was one. A span can't be changed once it is sent, so each
 * stretch has its own, and a journal's page belongs to the one in which it was written.
 */
const stretchSchema = z.object({
  after: z.string().optional(),
  until: z.string(),
  status: z.string(),
  code: z.string().optional(),
});
export type Stretch = z.infer<typeof stretchSchema>;

/** Fields of a run. Their loss harms only its trace, so they need no new format. */
export const runTraceShape = {
  callerSpan: callerSpanSchema.optional(),
  /** No collector was there when its sweep began, so its stops need not look for one. */
  isUntraced: z.boolean().optional(),
  /** Unlike `stoppedAt`, it outlasts a resume. */
  lastStopAt: z.string().optional(),
  /** The outbox of its trace. */
  stretches: z.array(stretchSchema).optional(),
};

/** How much of a stretch a collector has taken. */
const traceProgressSchema = z.object({
  /** The turn to go on with, and how many of its spans are sent. */
  turn: z.string(),
  spans: z.number(),
  /** Of the turns before that one, for the run's own span, which goes last. */
  usage: usageSchema,
  startMs: z.number().optional(),
});
export type TraceProgress = z.infer<typeof traceProgressSchema>;

/** It holds no text: spans are made from the journals at each try, so deleting a run leaves no copy here. */
export const traceOrderSchema = z.object({
  runId: z.string(),
  /** Tells the run from a later one with the same id. */
  runCreatedAt: z.string(),
  stretch: stretchSchema,
  progress: traceProgressSchema.optional(),
});
export type TraceOrder = z.infer<typeof traceOrderSchema>;
