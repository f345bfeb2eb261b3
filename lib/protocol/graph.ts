import { perProtocol } from "./per-protocol.ts";
import type { Protocol } from "./schema.ts";

/** A neighbour's id, and the path in the document of the first edge that joins it. */
export type Links = ReadonlyMap<string, string>;

type Vertex = { incoming: Map<string, string>; outgoing: Map<string, string>; upstream?: ReadonlySet<string> };
type Graph = {
  vertices: ReadonlyMap<string, Vertex>;
  order: readonly string[];
  /** The nodes that are on a loop, or after one. */
  unsorted: ReadonlySet<string>;
  hasUnknownEnds: boolean;
};

/** An experiment's cells mostly hold the same edges and node ids, and then share a graph. */
const lastGraphs = new WeakMap<Protocol["edges"], { ids: string; graph: Graph }>();

const graphOf = perProtocol((protocol: Protocol): Graph => {
  const closing = closingSteps(protocol);
  const ids = JSON.stringify([Object.keys(protocol.nodes), closing]);
  const last = lastGraphs.get(protocol.edges);
  if (last?.ids === ids) return last.graph;
  const vertices = verticesOf(protocol, closing);
  const { order, unsorted } = dependencyOrder(vertices);
  const graph = {
    vertices,
    order: [...order, ...closing],
    unsorted,
    hasUnknownEnds: protocol.edges.some((path) => path.some((id) => !Object.hasOwn(protocol.nodes, id))),
  };
  lastGraphs.set(protocol.edges, { ids, graph });
  return graph;
});

/** Whether edges say who works with whom, rather than what runs after what. */
export function isTeam({ strategy }: Protocol): boolean {
  return strategy === "supervisor" || strategy === "peer";
}

/** A team's scripts and scores, which run in this order after its answer. Edges that touch them are ignored. */
export function closingSteps(protocol: Protocol): string[] {
  return isTeam(protocol) ? Object.keys(protocol.nodes).filter((id) => protocol.nodes[id]?.type !== "agent") : [];
}

/** Every node in topological order, ties broken by declaration order. Nodes on or after a loop come last. */
export function walkOrder(protocol: Protocol): string[] {
  return [...graphOf(protocol).order];
}

/** In edge order. */
export function predecessors(protocol: Protocol, id: string): string[] {
  return [...linksInto(protocol, id).keys()];
}

/** In edge order. */
export function successors(protocol: Protocol, id: string): string[] {
  return [...linksOutOf(protocol, id).keys()];
}

/** The other nodes that an edge joins to this one in either direction, in declaration order. */
export function neighbours(protocol: Protocol, id: string): string[] {
  const [incoming, outgoing] = [linksInto(protocol, id), linksOutOf(protocol, id)];
  return Object.keys(protocol.nodes).filter((other) => other !== id && (incoming.has(other) || outgoing.has(other)));
}

/** The other nodes from which edges lead to this one, in walk order. For a closing step, all before it. */
export function ancestors(protocol: Protocol, id: string): string[] {
  const { order, vertices } = graphOf(protocol);
  if (!vertices.has(id)) return order.slice(0, Math.max(order.indexOf(id), 0));
  return order.filter((other) => other !== id && leadsTo(protocol, other, id));
}

export function linksInto(protocol: Protocol, id: string): Links {
  return graphOf(protocol).vertices.get(id)?.incoming ?? new Map();
}

export function linksOutOf(protocol: Protocol, id: string): Links {
  return graphOf(protocol).vertices.get(id)?.outgoing ?? new Map();
}

/** Whether one or more edges lead from one node to the other. Only in a loop does a node lead to itself. */
export function leadsTo(protocol: Protocol, from: string, to: string): boolean {
  const vertex = graphOf(protocol).vertices.get(to);
  if (!vertex) return false;
  vertex.upstream ??= reachable(vertex.incoming.keys(), (id) => linksInto(protocol, id).keys());
  return vertex.upstream.has(from);
}

export function isOnLoop(protocol: Protocol, id: string): boolean {
  return graphOf(protocol).unsorted.has(id) && leadsTo(protocol, id, id);
}

export function hasUnknownEnds(protocol: Protocol): boolean {
  return graphOf(protocol).hasUnknownEnds;
}

export function reachable(start: Iterable<string>, step: (id: string) => Iterable<string>): Set<string> {
  const found = new Set(start);
  for (const id of found) for (const next of step(id)) found.add(next);
  return found;
}

/** A repeated edge counts once, and one with an unknown end not at all. */
function verticesOf({ nodes, edges }: Protocol, leftOut: string[]): Map<string, Vertex> {
  const vertices = new Map<string, Vertex>();
  for (const id of Object.keys(nodes).filter((each) => !leftOut.includes(each)))
    vertices.set(id, { incoming: new Map(), outgoing: new Map() });
  for (const [entry, ids] of edges.entries()) {
    for (const [position, to] of ids.entries()) {
      const from = ids[position - 1];
      if (from === undefined) continue;
      const [source, target] = [vertices.get(from), vertices.get(to)];
      if (!source || !target || source.outgoing.has(to)) continue;
      source.outgoing.set(to, `edges.${entry}.${position}`);
      target.incoming.set(from, `edges.${entry}.${position}`);
    }
  }
  return vertices;
}

function dependencyOrder(vertices: ReadonlyMap<string, Vertex>): Pick<Graph, "order" | "unsorted"> {
  const waitingFor = new Map(Array.from(vertices, ([id, { incoming }]) => [id, new Set(incoming.keys())]));
  const order: string[] = [];
  for (let id = firstReady(waitingFor); id !== undefined; id = firstReady(waitingFor)) {
    order.push(id);
    waitingFor.delete(id);
    for (const next of vertices.get(id)?.outgoing.keys() ?? []) waitingFor.get(next)?.delete(id);
  }
  return { order: [...order, ...waitingFor.keys()], unsorted: new Set(waitingFor.keys()) };
}

function firstReady(waitingFor: ReadonlyMap<string, ReadonlySet<string>>): string | undefined {
  for (const [id, awaited] of waitingFor) if (awaited.size === 0) return id;
  return undefined;
}
