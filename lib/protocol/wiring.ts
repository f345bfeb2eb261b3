import { advice, clip, list, quote } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { hasConditions } from "./branches.ts";
import {
  hasUnknownEnds,
  isOnLoop,
  isTeam,
  type Links,
  leadsTo,
  linksInto,
  linksOutOf,
  predecessors,
  reachable,
  successors,
} from "./graph.ts";
import { extraLeads } from "./leads.ts";
import { leadProblems } from "./peers.ts";
import type { Subject } from "./salvage.ts";
import type { Protocol, Strategy } from "./schema.ts";
import { supervisorProblems } from "./supervisor-roles.ts";

type Rule = (protocol: Protocol) => Iterable<Problem>;

/** `always` rules find problems that no added edge could fix. `whole` rules need all the edges to be known. */
const RULES: Record<Strategy, { always: Rule[]; whole: Rule[] }> = {
  sequential: { always: [loops, forksAndJoins], whole: [strays] },
  pipeline: { always: [loops], whole: [extraLastNodes] },
  supervisor: { always: [selfEdges, extraLeads], whole: [supervisorProblems] },
  peer: { always: [selfEdges, extraLeads], whole: [leadProblems] },
};

export function* wiringProblems(subject: Subject): Generator<Problem> {
  const { protocol, lost } = subject;
  yield* unknownEnds(protocol);
  if (lost.has("strategy")) return;
  const { always, whole } = RULES[protocol.strategy];
  // A pipeline whose only condition was dropped would seem to have too many ends.
  const hasLostCondition = Object.keys(protocol.nodes).some((id) => lost.has(pathOf("nodes", id, "when")));
  const isKnown = isWiringKnown(subject) && !(hasLostCondition && protocol.strategy === "pipeline");
  for (const rule of isKnown ? [...always, ...whole] : always) yield* rule(protocol);
}

/** False if an invalid edge, strategy or `lead` was dropped, since that alone could make the wiring look wrong. */
export function isWiringKnown({ protocol, lost }: Subject): boolean {
  if (lost.has("strategy") || lost.has("edges")) return false;
  if (isTeam(protocol) && Object.keys(protocol.nodes).some((id) => lost.has(pathOf("nodes", id, "lead")))) return false;
  return !hasUnknownEnds(protocol);
}

export function unknownNodeMessage(protocol: Protocol, id: string): string {
  return `there is no node ${quote(id)}; ${advice(id, Object.keys(protocol.nodes), "nodes")}`;
}

function* unknownEnds(protocol: Protocol): Generator<Problem> {
  if (!hasUnknownEnds(protocol)) return;
  for (const [entry, ids] of protocol.edges.entries()) {
    for (const [position, id] of ids.entries()) {
      if (Object.hasOwn(protocol.nodes, id)) continue;
      yield { path: pathOf("edges", entry, position), message: unknownNodeMessage(protocol, id) };
    }
  }
}

function* loops(protocol: Protocol): Generator<Problem> {
  const ids = Object.keys(protocol.nodes).filter((id) => isOnLoop(protocol, id));
  for (const id of ids) {
    const loop = ids.filter((other) => leadsTo(protocol, id, other) && leadsTo(protocol, other, id));
    if (loop[0] !== id) continue;
    const closing = [...linksInto(protocol, id)].find(([from]) => loop.includes(from));
    yield {
      path: closing?.[1] ?? "edges",
      message: `there is a loop through ${list(loop)}; remove this edge, and give its node loop: { to, while, max }`,
    };
  }
}

function* selfEdges(protocol: Protocol): Generator<Problem> {
  for (const id of Object.keys(protocol.nodes)) {
    const path = linksOutOf(protocol, id).get(id);
    if (path !== undefined) yield { path, message: `this edge joins ${clip(id)} to itself; remove it` };
  }
}

function* forksAndJoins(protocol: Protocol): Generator<Problem> {
  for (const id of Object.keys(protocol.nodes)) {
    yield* branching(`the chain forks at ${clip(id)}, which feeds`, linksOutOf(protocol, id));
    yield* branching(`the chain joins at ${clip(id)}, which is fed by`, linksInto(protocol, id));
  }
}

function* branching(what: string, links: Links): Generator<Problem> {
  const [, path] = links.values();
  if (path === undefined) return;
  yield { path, message: `${what} ${list([...links.keys()])}; keep one edge, or use strategy: pipeline` };
}

/** Reports nodes outside the largest connected group, which is assumed to be the chain. */
function* strays(protocol: Protocol): Generator<Problem> {
  const neighbours = (id: string): string[] => [...predecessors(protocol, id), ...successors(protocol, id)];
  const groups: string[][] = [];
  for (const id of Object.keys(protocol.nodes)) {
    if (!groups.some((group) => group.includes(id))) groups.push([...reachable([id], neighbours)]);
  }
  const [chain = [], ...others] = groups.toSorted((a, b) => b.length - a.length);
  for (const group of others) {
    yield {
      path: pathOf("nodes", ...group.slice(0, 1)),
      message: `no edge connects ${list(group)} to the chain of ${list(chain)}; add one, or remove the stray nodes`,
    };
  }
}

function* extraLastNodes(protocol: Protocol): Generator<Problem> {
  const last = Object.keys(protocol.nodes).filter((id) => linksOutOf(protocol, id).size === 0);
  if (last.length < 2 || hasConditions(protocol)) return;
  yield {
    path: "edges",
    message: `a pipeline without conditions has one last node, but ${list(last)} feed nothing; lead them into one`,
  };
}
