import { leadsTo, predecessors, walkOrder } from "./graph.ts";
import { perProtocol } from "./per-protocol.ts";
import type { Protocol, ProtocolNode } from "./schema.ts";

/** `end` is the node that has the `loop` key, and `body` every node on a path from `to` to it, in walk order. */
export type Loop = NonNullable<ProtocolNode["loop"]> & { end: string; body: string[] };

/** A node, or a whole loop. `needs` are the units beside it that must finish first. */
export type Unit = { needs: Unit[] } & ({ node: string } | { loop: Loop; units: Unit[] });

/** Largest first. A loop whose `to` is not this node or an earlier one is left out. */
export const loopsOf = perProtocol((protocol: Protocol): Loop[] => {
  const reaches = (from: string, to: string): boolean => from === to || leadsTo(protocol, from, to);
  return Object.entries(protocol.nodes)
    .flatMap(([end, { loop }]) => {
      if (!loop || !reaches(loop.to, end)) return [];
      return { ...loop, end, body: walkOrder(protocol).filter((id) => reaches(loop.to, id) && reaches(id, end)) };
    })
    .sort((a, b) => b.body.length - a.body.length);
});

/** The outermost first. */
export function loopsAround(protocol: Protocol, id: string): Loop[] {
  return loopsOf(protocol).filter(({ body }) => body.includes(id));
}

/** The nodes whose output from the pass before this node gets, because a loop goes back to it. */
export function nodesLoopingTo(protocol: Protocol, id: string): string[] {
  return loopsOf(protocol).find(({ to }) => to === id)?.body ?? [];
}

const arrangementOf = perProtocol((protocol: Protocol): { units: Unit[]; deadlocked: Loop[] } => {
  const deadlocked: Loop[] = [];

  function arrange(ids: string[], depth: number): Unit[] {
    const unitOfNode = new Map<string, Unit>();
    for (const node of ids) {
      const loop = loopsAround(protocol, node)[depth];
      if (!loop) unitOfNode.set(node, { node, needs: [] });
      if (!loop || unitOfNode.has(node)) continue;
      const unit = { loop, units: arrange(loop.body, depth + 1), needs: [] };
      for (const member of loop.body) unitOfNode.set(member, unit);
    }
    for (const [node, unit] of unitOfNode) {
      for (const needed of predecessors(protocol, node).flatMap((id) => unitOfNode.get(id) ?? [])) {
        if (needed !== unit && !unit.needs.includes(needed)) unit.needs.push(needed);
      }
    }
    const [waiting, ordered]: [Set<Unit>, Unit[]] = [new Set(unitOfNode.values()), []];
    for (let unit = firstFree(waiting); unit; unit = firstFree(waiting)) {
      ordered.push(unit);
      waiting.delete(unit);
    }
    for (const unit of waiting) if ("loop" in unit) deadlocked.push(unit.loop);
    return ordered;
  }

  return { units: arrange(walkOrder(protocol), 0), deadlocked };
});

function firstFree(waiting: Set<Unit>): Unit | undefined {
  for (const unit of waiting) if (!unit.needs.some((needed) => waiting.has(needed))) return unit;
  return undefined;
}

/** A chain's or a pipeline's outermost units, in the order in which they run one at a time. */
export function unitsOf(protocol: Protocol): Unit[] {
  return arrangementOf(protocol).units;
}

/** Loops that could never start, because each waits for the end of another. Loops must not overlap. */
export function deadlockedLoops(protocol: Protocol): Loop[] {
  return arrangementOf(protocol).deadlocked;
}
