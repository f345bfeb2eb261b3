import { clip, list } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { agentNodes } from "./agent.ts";
import { linksOutOf, neighbours, successors } from "./graph.ts";
import { connectedNodes, markedLeads, rootNodes } from "./leads.ts";
import { perProtocol } from "./per-protocol.ts";
import type { Protocol } from "./schema.ts";

const MAX_WORKERS = 100;

/** `workers` are in declaration order. */
export type SupervisorRoles = { supervisor: string; workers: string[]; reviewer?: string };

type Edge = { from: string; to: string; path: string };

/** The roles that the edges imply, and their problems. `roles` is undefined without a single supervisor. */
type Inference = { roles?: SupervisorRoles; problems: Problem[] };

const inferenceOf = perProtocol(inferRoles);

/** Throws if the edges leave any role unclear, which validation rules out. */
export function supervisorRoles(protocol: Protocol): SupervisorRoles {
  const { roles, problems } = inferenceOf(protocol);
  if (roles && problems.length === 0) return { ...roles, workers: [...roles.workers] };
  throw new Error(`Protocol ${protocol.name} is not wired as a supervisor with workers`);
}

/** The roles that can be inferred for a draft; undefined if it has no supervisor, or another strategy. */
export function draftRoles(protocol: Protocol): Readonly<SupervisorRoles> | undefined {
  return protocol.strategy === "supervisor" ? inferenceOf(protocol).roles : undefined;
}

export function supervisorProblems(protocol: Protocol): readonly Problem[] {
  return inferenceOf(protocol).problems;
}

function inferRoles(protocol: Protocol): Inference {
  const marked = markedLeads(protocol);
  // `extraLeads` reports this, because it is a problem whatever the edges are.
  if (marked.length > 1) return { problems: [] };
  const candidates = marked.length > 0 ? marked : likelySupervisors(protocol);
  const [supervisor] = candidates;
  if (supervisor === undefined || candidates.length > 1) {
    return { problems: [{ path: "edges", message: noSupervisorMessage(candidates) }] };
  }

  const others = agentNodes(protocol).flatMap(([id]) => (id === supervisor ? [] : id));
  const fed = others.filter((id) => linksOutOf(protocol, supervisor).has(id));
  const rest = others.filter((id) => !fed.includes(id));
  const reviewers = rest.filter((id) => neighbours(protocol, id).length >= 2);
  const reviewer = reviewers[0] ?? reviewerAmong(protocol, fed);
  const workers = fed.filter((id) => id !== reviewer);
  const strays = rest.filter((id) => !reviewers.includes(id));
  const roles = { supervisor, workers, ...(reviewer !== undefined && { reviewer }) };
  return { roles, problems: [...workerProblems(protocol, roles), ...nonWorkerProblems(supervisor, reviewers, strays)] };
}

/** The root nodes or, if a loop leaves none, the nodes with the most outgoing edges. */
function likelySupervisors(protocol: Protocol): string[] {
  const roots = rootNodes(protocol);
  if (roots.length > 0) return roots;
  const connected = connectedNodes(protocol);
  const fanOut = (id: string): number => successors(protocol, id).filter((to) => to !== id).length;
  const widest = Math.max(...connected.map(fanOut));
  return connected.filter((id) => fanOut(id) === widest);
}

/**
 * Finds a reviewer among the supervisor's successors: one with edges from at least two of the others, and without which
 * no edge would join two workers. At most one node can meet both conditions.
 */
function reviewerAmong(protocol: Protocol, fed: string[]): string | undefined {
  const edges = edgesAmong(protocol, fed);
  return fed.find(
    (id) => edges.every(({ from, to }) => from === id || to === id) && edges.filter(({ to }) => to === id).length >= 2,
  );
}

function edgesAmong(protocol: Protocol, ids: string[]): Edge[] {
  const among = new Set(ids);
  return ids
    .flatMap((from) => Array.from(linksOutOf(protocol, from), ([to, path]) => ({ from, to, path })))
    .filter(({ from, to }) => from !== to && among.has(to));
}

function noSupervisorMessage(candidates: string[]): string {
  return candidates.length === 0
    ? "there is no supervisor with workers; add an edge from the supervisor to each worker"
    : `any of ${list(candidates)} could be the supervisor; mark one with lead: true`;
}

function* workerProblems(protocol: Protocol, { supervisor, workers }: SupervisorRoles): Generator<Problem> {
  const subject = `the supervisor ${clip(supervisor)}`;
  if (workers.length === 0) {
    yield { path: "edges", message: `${subject} has no workers; add an edge from it to each one` };
  }
  if (workers.length > MAX_WORKERS) {
    yield { path: "edges", message: `${subject} has ${workers.length} workers, and may have at most ${MAX_WORKERS}` };
  }
  for (const { from, to, path } of edgesAmong(protocol, workers)) {
    const pair = `${clip(from)} and ${clip(to)}`;
    yield { path, message: `${pair} are both workers, which never talk; remove this edge, or use strategy: peer` };
  }
}

function* nonWorkerProblems(supervisor: string, reviewers: string[], strays: string[]): Generator<Problem> {
  const makeWorker = `add an edge from ${clip(supervisor)}`;
  const [, second] = reviewers;
  if (second !== undefined) {
    yield {
      path: pathOf("nodes", second),
      message: `only one of ${list(reviewers)} can be the reviewer; ${makeWorker} to each that is a worker`,
    };
  }
  for (const id of strays) {
    yield {
      path: pathOf("nodes", id),
      message: `${clip(id)} has no role; ${makeWorker} to make it a worker, or join it to two nodes as the reviewer`,
    };
  }
}
