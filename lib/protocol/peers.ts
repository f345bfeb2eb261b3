import { clip, list } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { agentNodes } from "./agent.ts";
import { neighbours } from "./graph.ts";
import { connectedNodes, markedLeads, rootNodes } from "./leads.ts";
import { perProtocol } from "./per-protocol.ts";
import type { Protocol } from "./schema.ts";

const candidatesOf = perProtocol((protocol: Protocol): readonly string[] => {
  const marked = markedLeads(protocol);
  return marked.length > 0 ? marked : rootNodes(protocol);
});

/** The node that gives the run's answer. Throws unless there is exactly one, as validation ensures. */
export function leadOf(protocol: Protocol): string {
  const lead = draftLead(protocol);
  if (lead === undefined) throw new Error(`Protocol ${protocol.name} has no single lead`);
  return lead;
}

export function draftLead(protocol: Protocol): string | undefined {
  const candidates = candidatesOf(protocol);
  return candidates.length === 1 ? candidates[0] : undefined;
}

export function* leadProblems(protocol: Protocol): Generator<Problem> {
  const lead = draftLead(protocol);
  if (lead === undefined) {
    // `extraLeads` reports the case of several marked leads.
    if (markedLeads(protocol).length === 0) yield { path: "edges", message: noLeadMessage(protocol) };
  } else if (neighbours(protocol, lead).length === 0) {
    yield { path: "edges", message: `the lead ${clip(lead)} has no peers; add an edge between it and another node` };
  }
}

/** Warns of each node that can never be asked, because no edges reach it or the limits are too low. */
export function* unreachablePeers(protocol: Protocol): Generator<Problem> {
  const lead = draftLead(protocol);
  if (lead === undefined) return;
  const distances = distancesFrom(protocol, lead);
  for (const [id] of agentNodes(protocol)) {
    const reason = obstacle(protocol, lead, distances.get(id));
    if (reason) yield { path: pathOf("nodes", id), message: `is never asked: ${reason}` };
  }
}

function noLeadMessage(protocol: Protocol): string {
  const candidates = candidatesOf(protocol);
  if (candidates.length > 0) return `any of ${list(candidates)} could be the lead; mark one with lead: true`;
  const connected = connectedNodes(protocol);
  return connected.length > 0
    ? `edges lead to each of ${list(connected)}, so none is the lead; mark one with lead: true`
    : "there is no lead with peers; add an edge from the lead to each node that it may ask";
}

/** The fewest nested questions that reach each node. */
function distancesFrom(protocol: Protocol, lead: string): Map<string, number> {
  const distances = new Map([[lead, 0]]);
  for (const [id, distance] of distances) {
    for (const peer of neighbours(protocol, id)) if (!distances.has(peer)) distances.set(peer, distance + 1);
  }
  return distances;
}

function obstacle({ limits }: Protocol, lead: string, distance: number | undefined): string | undefined {
  if (distance === undefined) return `no edges connect it to the lead, ${clip(lead)}`;
  const limit = (["peerDepth", "peerCalls"] as const).find((name) => limits[name] < distance);
  return limit && `reaching it from ${clip(lead)} needs limits.${limit} of at least ${distance}`;
}
