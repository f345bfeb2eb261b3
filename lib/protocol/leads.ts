import { list } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { agentNodes } from "./agent.ts";
import { linksInto, linksOutOf } from "./graph.ts";
import type { Protocol } from "./schema.ts";

export function markedLeads(protocol: Protocol): string[] {
  return agentNodes(protocol).flatMap(([id, { lead }]) => (lead ? [id] : []));
}

/** The nodes that an edge joins to another. Only these can lead a team without being marked. */
export function connectedNodes(protocol: Protocol): string[] {
  return Object.keys(protocol.nodes).filter((id) =>
    [linksInto(protocol, id), linksOutOf(protocol, id)].some((links) => links.size > (links.has(id) ? 1 : 0)),
  );
}

export function rootNodes(protocol: Protocol): string[] {
  return connectedNodes(protocol).filter((id) => [...linksInto(protocol, id).keys()].every((from) => from === id));
}

export function* extraLeads(protocol: Protocol): Generator<Problem> {
  const marked = markedLeads(protocol);
  const [, second] = marked;
  if (second === undefined) return;
  yield { path: pathOf("nodes", second, "lead"), message: `${list(marked)} are each marked as the lead; keep one` };
}
