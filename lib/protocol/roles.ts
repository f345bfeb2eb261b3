import { type Agent, agentOf, criticOf, nodeOf } from "./agent.ts";
import { isTeam, neighbours, predecessors, successors } from "./graph.ts";
import { draftLead } from "./peers.ts";
import type { Protocol } from "./schema.ts";
import { draftRoles } from "./supervisor-roles.ts";

export const ROLES = ["step", "supervisor", "worker", "reviewer", "lead", "peer"] as const;
export type Role = (typeof ROLES)[number];

/** Undefined if a draft's edges give the node no role. */
export function roleOf(protocol: Protocol, id: string): Role | undefined {
  if (!isTeam(protocol) || nodeOf(protocol, id).type !== "agent") return "step";
  if (protocol.strategy === "peer") {
    const lead = draftLead(protocol);
    if (lead === undefined) return undefined;
    return id === lead ? "lead" : "peer";
  }
  const roles = draftRoles(protocol);
  if (id === roles?.supervisor) return "supervisor";
  if (id === roles?.reviewer) return "reviewer";
  return roles?.workers.includes(id) ? "worker" : undefined;
}

/**
 * The nodes whose outputs go into the prompt for this node's output, in order. A supervisor's id stands for its brief.
 */
export function sendersOf(protocol: Protocol, id: string): string[] {
  if (!isTeam(protocol)) return predecessors(protocol, id);
  const roles = draftRoles(protocol);
  if (!roles) return [];
  const { supervisor, workers, reviewer } = roles;
  if (id === supervisor) return [supervisor, ...workers, ...(reviewer === undefined ? [] : [reviewer])];
  if (id === reviewer) return [supervisor, ...workers];
  return workers.includes(id) ? [supervisor] : [];
}

/** The other nodes that this one receives work or questions from, and those that it sends them to. */
export function contactsOf(protocol: Protocol, id: string): { receives: string[]; sends: string[] } {
  if (!isTeam(protocol)) return { receives: predecessors(protocol, id), sends: successors(protocol, id) };
  if (protocol.strategy === "peer") return { receives: neighbours(protocol, id), sends: neighbours(protocol, id) };
  return {
    receives: sendersOf(protocol, id).filter((other) => other !== id),
    sends: Object.keys(protocol.nodes).filter((other) => other !== id && sendersOf(protocol, other).includes(id)),
  };
}

/** Why the node's critic, if it has one, could never run. */
export function idleCriticReason(protocol: Protocol, id: string): string | undefined {
  const critic = criticOf(protocol, id);
  if (!critic) return undefined;
  if (roleOf(protocol, id) === "peer") return "among peers, only the lead's final answer is reviewed";
  if (critic.maxRevisions > 0 || critic.onExhausted === "fail") return undefined;
  return "with maxRevisions: 0 and onExhausted: accept, the first answer passes unreviewed";
}

/** What a turn is for, if it doesn't give its node's output: a supervisor's brief, or the answer to a peer's question. */
export type Purpose = "brief" | "ask";

/** A supervisor's or a lead's fields and critic belong to its final answer, and so does a supervisor's park. */
export function agentFor(protocol: Protocol, id: string, purpose: Purpose | undefined): Agent {
  const agent = agentOf(protocol, id);
  if (purpose === "brief") return { ...agent, output: {}, critic: undefined, finishing: undefined };
  if (purpose === "ask") return { ...agent, critic: undefined, ...(id === draftLead(protocol) && { output: {} }) };
  return agent;
}
