import type { Problem } from "../../lib/base/problem.ts";
import { type Protocol, protocolSchema } from "../../lib/protocol/schema.ts";
import { validateProtocol } from "../../lib/protocol/validate.ts";

export const CONTEXT = {
  modelConnections: new Set(["openai", "bedrock"]),
  toolConnections: new Set(["github"]),
  datasets: new Map([
    ["cohort", { isSplit: true, hasTarget: true }],
    ["visits", { isSplit: true, hasTarget: false }],
    ["whole", { isSplit: false, hasTarget: true }],
  ]),
};

export const SEEDED = { seed: 7420, numRuns: 300 };

/** A protocol document with a name and a model, so that a test spells out only what it is about. */
export function draft(keys: Record<string, unknown>): Record<string, unknown> {
  return { name: "team", model: "openai/gpt-5-mini", ...keys };
}

export function protocolOf(keys: Record<string, unknown>): Protocol {
  return protocolSchema.parse(draft(keys));
}

/** Nodes with one-letter ids, and edges written as paths: "sa sb" joins s to a and to b. */
export function wired(strategy: string, ids: string, edges: string, nodes: object = {}): Record<string, unknown> {
  const paths = edges.split(" ").filter((path) => path !== "");
  return { strategy, nodes: { ...agents(...ids), ...nodes }, edges: paths.map((path) => [...path]) };
}

export function faults(keys: Record<string, unknown>): string[] {
  return validateProtocol(draft(keys), CONTEXT).problems.map(line);
}

export function warnings(keys: Record<string, unknown>, context: object = {}): string[] {
  return validateProtocol(draft(keys), { ...CONTEXT, ...context }).warnings.map(line);
}

function line({ path, message }: Problem): string {
  return `${path}: ${message}`;
}

export function agents(...ids: string[]): Record<string, { prompt: string }> {
  return Object.fromEntries(ids.map((id) => [id, { prompt: "Work." }]));
}
