import { isObject, own } from "../base/json.ts";
import type { Steps } from "../base/pace.ts";
import { parseWith } from "../base/problem.ts";
import { MAX_NODES, type Protocol, protocolSchema } from "./schema.ts";

/**
 * Parts that have been parsed already. Where a document holds these very objects, they need no parsing again, so a
 * variant of a large protocol costs what it changes.
 */
export type SoundParts = Partial<Pick<Protocol, "nodes" | "edges" | "inputs">>;

/** Parses the nodes one by one. In the document that it returns, each sound one stands as parsed. */
export function* parseNodes(document: unknown): Steps<{ document: unknown; sound: SoundParts }> {
  if (!isObject(document) || !isObject(document.nodes)) return { document, sound: {} };
  const nodes: Protocol["nodes"] = {};
  for (const [id, node] of Object.entries(document.nodes).slice(0, MAX_NODES)) {
    yield;
    const parsed = parseWith(protocolSchema.shape.nodes, { [id]: node });
    if (parsed.ok) Object.assign(nodes, parsed.value);
  }
  return { document: { ...document, nodes: { ...document.nodes, ...nodes } }, sound: { nodes } };
}

/** What is left to parse of a document, and how to put the sound parts back into the result. */
export function setAside(
  document: unknown,
  { nodes = {}, edges, inputs }: SoundParts,
): { rest: unknown; restore(parsed: Protocol): Protocol } {
  const entries = isObject(document) && isObject(document.nodes) ? Object.entries(document.nodes) : [];
  if (!isObject(document) || entries.length === 0 || entries.length > MAX_NODES) {
    return { rest: document, restore: (parsed: Protocol): Protocol => parsed };
  }
  const keepsEdges = edges !== undefined && document.edges === edges;
  const keepsInputs = inputs !== undefined && document.inputs === inputs;
  return {
    rest: {
      ...document,
      nodes: Object.fromEntries(entries.filter(([id, node]) => node === undefined || node !== own(nodes, id))),
      ...(keepsEdges && { edges: [] }),
      ...(keepsInputs && { inputs: {} }),
    },
    restore: (parsed: Protocol): Protocol => ({
      ...parsed,
      nodes: Object.fromEntries(
        entries.flatMap(([id]) => {
          const node = own(parsed.nodes, id) ?? own(nodes, id);
          return node ? [[id, node]] : [];
        }),
      ),
      ...(keepsEdges && { edges }),
      ...(keepsInputs && { inputs }),
    }),
  };
}
