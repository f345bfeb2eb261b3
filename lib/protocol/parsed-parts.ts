import { isObject, own } from "../base/json.ts";
import type { Steps } from "../base/pace.ts";
import { parseWith } from "../base/problem.ts";
import { MAX_NODES, type Protocol, protocolSchema } from "./schema.ts";

/**
 * Parts that are already parsed. A document that holds these same objects skips parsing them, so checking a variant of
 * a large protocol costs only as much as its changes.
 */
export type ParsedParts = Partial<Pick<Protocol, "nodes" | "edges" | "inputs" | "children">>;

/** Parses one node per step. In the returned document, each valid node is in its parsed form. */
export function* parseNodes(document: unknown): Steps<{ document: unknown; parts: ParsedParts }> {
  if (!isObject(document) || !isObject(document.nodes)) return { document, parts: {} };
  const nodes: Protocol["nodes"] = {};
  for (const [id, node] of Object.entries(document.nodes).slice(0, MAX_NODES)) {
    yield;
    const parsed = parseWith(protocolSchema.shape.nodes, { [id]: node });
    if (parsed.ok) Object.assign(nodes, parsed.value);
  }
  return { document: { ...document, nodes: { ...document.nodes, ...nodes } }, parts: { nodes } };
}

/** What is left to parse of a document, and how to put the parsed parts back into the result. */
export function splitParsed(
  document: unknown,
  { nodes = {}, edges, inputs, children }: ParsedParts,
): { rest: unknown; restore(parsed: Protocol): Protocol } {
  const entries = isObject(document) && isObject(document.nodes) ? Object.entries(document.nodes) : [];
  if (!isObject(document) || entries.length === 0 || entries.length > MAX_NODES) {
    return { rest: document, restore: (parsed: Protocol): Protocol => parsed };
  }
  const keepsEdges = edges !== undefined && document.edges === edges;
  const keepsInputs = inputs !== undefined && document.inputs === inputs;
  // Only a stored revision has `children`. In a document of the user's it stays, to be refused as an unknown key.
  const { children: _, ...written } = document;
  return {
    rest: {
      ...(children ? written : document),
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
      ...(children && { children }),
    }),
  };
}
