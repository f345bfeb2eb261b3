import { type Protocol, protocolSchema } from "../../lib/protocol/schema.ts";

export const SEEDED = { seed: 7420, numRuns: 300 };

/** A protocol document with a name and a model, so that a test spells out only what it is about. */
export function draft(keys: Record<string, unknown>): Record<string, unknown> {
  return { name: "team", model: "openai/gpt-5-mini", ...keys };
}

export function protocolOf(keys: Record<string, unknown>): Protocol {
  return protocolSchema.parse(draft(keys));
}

export function agents(...ids: string[]): Record<string, { prompt: string }> {
  return Object.fromEntries(ids.map((id) => [id, { prompt: "Work." }]));
}
