import { childOf } from "../../protocol/children.ts";
import { nodeDependencies, stageRules } from "../../protocol/dependencies.ts";
import { closingSteps, isTeam, predecessors, walkOrder } from "../../protocol/graph.ts";
import { leadOf } from "../../protocol/peers.ts";
import { hasCostCap } from "../../protocol/prices.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { supervisorRoles } from "../../protocol/supervisor-roles.ts";
import { sha256 } from "../../store/hash.ts";

// Which turns two cells are likely to share. That only chooses a run's source and informs the forecast: reuse itself
// checks each turn as it comes.

function hashOf(...values: unknown[]): string {
  return sha256(JSON.stringify(values)).slice(0, 16);
}

/** A key for each piece of a cell's work, which another cell has too if they agree on it and on all that comes before. */
export function turnKeys(protocol: Protocol): string[] {
  // Reused turns count against no cap, so a run that shared would get further than it could alone.
  return hasCostCap(protocol) ? [] : keysWithin(protocol, "");
}

function keysWithin(protocol: Protocol, context: string): string[] {
  const salt = hashOf(context, protocol.inputs);
  const own = (id: string): unknown => {
    const dependencies = nodeDependencies(protocol, id);
    return [id, dependencies, dependencies.conduct.stage && stageRules(protocol, id)];
  };
  if (isTeam(protocol)) return teamKeys(protocol, salt, own);
  const keys: string[] = [];
  const after = new Map<string, string>();
  for (const id of walkOrder(protocol)) {
    const key = hashOf(
      salt,
      own(id),
      predecessors(protocol, id).map((other) => after.get(other)),
    );
    const child = childOf(protocol, id)?.protocol;
    const inner = child ? keysWithin(child, key) : [];
    after.set(id, child ? hashOf(key, inner) : key);
    const type = protocol.nodes[id]?.type;
    keys.push(...(type === "agent" || type === "tool" ? [key] : inner));
  }
  return keys;
}

/** A team's opening, its workers if it has any, and the rest as one. */
function teamKeys(protocol: Protocol, salt: string, own: (id: string) => unknown): string[] {
  const agents = walkOrder(protocol).filter((id) => !closingSteps(protocol).includes(id));
  const introductions = agents.map((id) => {
    const { label, description } = nodeDependencies(protocol, id).wording;
    return [id, label, description];
  });
  const roles = protocol.strategy === "supervisor" ? supervisorRoles(protocol) : undefined;
  const first = roles ? nodeDependencies(protocol, roles.supervisor, "brief") : own(leadOf(protocol));
  const opening = hashOf(salt, protocol.strategy, protocol.edges, introductions, first);
  const workers = (roles?.workers ?? []).map((id) => hashOf(opening, own(id)));
  return [opening, ...workers, hashOf(opening, agents.map(own), protocol.limits)];
}

/** Finds, for each cell of one case and replicate in turn, the earlier one with which it has most turns in common. */
export function sourceFinder<Holder>(keysOfCells: readonly string[][]): {
  add(cell: number, holder: Holder): void;
  find(cell: number): { holder: Holder; shared: number } | undefined;
} {
  const firstWith = new Map<string, { holder: Holder; keys: ReadonlySet<string> }>();
  return {
    add(cell, holder) {
      const entry = { holder, keys: new Set(keysOfCells[cell]) };
      for (const key of entry.keys) if (!firstWith.has(key)) firstWith.set(key, entry);
    },
    find(cell) {
      const own = keysOfCells[cell] ?? [];
      const overlaps = [...new Set(own.flatMap((key) => firstWith.get(key) ?? []))].map(({ holder, keys }) => ({
        holder,
        shared: own.filter((key) => keys.has(key)).length,
      }));
      return overlaps.sort((a, b) => b.shared - a.shared)[0];
    },
  };
}
