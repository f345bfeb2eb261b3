import { z } from "zod";
import { sha256 } from "./hash.ts";

export const eventTypeSchema = z.enum([
  "run.finished",
  "run.paused",
  "park.opened",
  "park.confirmed",
  "sweep.finished",
  "request.opened",
  "request.answered",
]);

export function eventNeedsFormat2(type: string): boolean {
  return type.startsWith("request.");
}

/** Ids, a status and tags: nothing that a model was sent or said. */
export const eventSchema = z.object({
  id: z.string(),
  type: eventTypeSchema,
  timestamp: z.string(),
  data: z.object({
    status: z.string(),
    runId: z.string().optional(),
    parkId: z.string().optional(),
    requestId: z.string().optional(),
    sweepId: z.string().optional(),
    protocol: z.string().optional(),
    backlog: z.string().optional(),
    experiment: z.string().optional(),
    node: z.string().optional(),
    story: z.string().optional(),
    code: z.string().optional(),
    tags: z.record(z.string(), z.string()).optional(),
  }),
});
export type Event = z.infer<typeof eventSchema>;

/** The same parts give the same id, so a receiver can recognise a duplicate. */
export function eventId(...parts: (string | number)[]): string {
  return `evt_${sha256(JSON.stringify(parts)).slice(0, 32)}`;
}
