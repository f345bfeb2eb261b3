import { nodeOf } from "./agent.ts";
import { clausesOf, passes, sourceOf } from "./conditions.ts";
import type { Clause } from "./flow-schema.ts";
import { predecessors, successors, walkOrder } from "./graph.ts";
import { perProtocol } from "./per-protocol.ts";
import type { Protocol } from "./schema.ts";

// What can be known before a run about which nodes will be skipped.

export function hasConditions({ nodes }: Protocol): boolean {
  return Object.values(nodes).some(({ when }) => when !== undefined);
}

/** A pipeline's node runs only if one of these did. A chain passes over a skipped node. */
export function gatesOf(protocol: Protocol, id: string): string[] {
  return protocol.strategy === "pipeline" ? predecessors(protocol, id) : [];
}

/** The nodes of a chain or a pipeline that may give the answer. The first of them that ran gives it. */
export function endsOf(protocol: Protocol): string[] {
  const order = walkOrder(protocol).reverse();
  if (protocol.strategy === "pipeline") {
    const ends = Object.keys(protocol.nodes).filter((id) => successors(protocol, id).length === 0);
    return ends.length > 0 ? ends.reverse() : order.slice(0, 1);
  }
  return order.slice(0, order.findIndex((id) => !nodeOf(protocol, id).when) + 1 || undefined);
}

function common(sets: ReadonlySet<string>[]): string[] {
  return [...(sets[0] ?? [])].filter((id) => sets.every((set) => set.has(id)));
}

/** For each node, the nodes that can't have been skipped if it runs. */
const certaintiesOf = perProtocol((protocol: Protocol): Map<string, Set<string>> => {
  const order = walkOrder(protocol);
  const conditions = new Map(order.map((id) => [id, JSON.stringify(nodeOf(protocol, id).when)]));
  const certainties = new Map<string, Set<string>>();
  const given = (id: string): Set<string> => certainties.get(id) ?? new Set([id]);
  const provenBy = (clause: Clause): Set<string> =>
    new Set(
      Object.entries(clause).flatMap(([written, test]) => {
        const source = sourceOf(written);
        return source.kind === "field" && !passes(test, null) ? [...given(source.node)] : [];
      }),
    );

  for (const id of order) {
    const proven = common(clausesOf(nodeOf(protocol, id).when).map(provenBy));
    const certain = new Set([id, ...common(gatesOf(protocol, id).map(given)), ...proven]);
    const held = new Set([undefined, ...[...certain].map((other) => conditions.get(other))]);
    for (const other of order) {
      const gates = gatesOf(protocol, other);
      const isReached = gates.length === 0 || gates.some((gate) => certain.has(gate));
      if (isReached && held.has(conditions.get(other))) certain.add(other);
    }
    certainties.set(id, certain);
  }
  return certainties;
});

/** Whether `other`, an ancestor, may have been skipped in a run in which this node runs. */
export function mayBeSkipped(protocol: Protocol, id: string, other: string): boolean {
  return hasConditions(protocol) && !certaintiesOf(protocol).get(id)?.has(other);
}

/** Whether some end could run while a field has this value, whatever the other fields hold. */
export function mayAnswer(protocol: Protocol, source: string, value: unknown): boolean {
  const possible = new Set<string>();
  for (const id of walkOrder(protocol)) {
    const [gates, clauses] = [gatesOf(protocol, id), clausesOf(nodeOf(protocol, id).when)];
    const mayHold =
      clauses.length === 0 || clauses.some(({ [source]: test }) => test === undefined || passes(test, value));
    if (mayHold && (gates.length === 0 || gates.some((gate) => possible.has(gate)))) possible.add(id);
  }
  return endsOf(protocol).some((end) => possible.has(end));
}
