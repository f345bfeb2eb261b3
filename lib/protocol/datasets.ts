import { nodeOf } from "./agent.ts";
import type { Protocol } from "./schema.ts";
import { draftRoles } from "./supervisor-roles.ts";

/** In declaration order. */
export function datasetsOf(protocol: Protocol): string[] {
  return [...new Set(Object.values(protocol.nodes).flatMap(({ datasets }) => datasets))];
}

/** The keys of the workers' slots that a supervisor or reviewer may read: those for datasets that it also lists. */
export function readableWorkerSlots(protocol: Protocol, id: string): string[] {
  const roles = draftRoles(protocol);
  if (!roles || (id !== roles.supervisor && id !== roles.reviewer)) return [];
  const { datasets } = nodeOf(protocol, id);
  return roles.workers.flatMap((worker) =>
    nodeOf(protocol, worker)
      .datasets.filter((name) => datasets.includes(name))
      .map((name) => `agent:${worker}:${name}`),
  );
}
