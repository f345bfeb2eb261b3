import { listedDatasets, nodeOf } from "./agent.ts";
import { withDescendants } from "./children.ts";
import type { Protocol } from "./schema.ts";
import { draftRoles } from "./supervisor-roles.ts";

/** In declaration order, and then those of its child runs, which share its workspace. */
export function datasetsOf(protocol: Protocol): string[] {
  return [...new Set(withDescendants(protocol).flatMap(({ nodes }) => Object.values(nodes).flatMap(listedDatasets)))];
}

/** The keys of the workers' slots that a supervisor or reviewer may read: those for datasets that it also lists. */
export function readableWorkerSlots(protocol: Protocol, id: string): string[] {
  const roles = draftRoles(protocol);
  if (!roles || (id !== roles.supervisor && id !== roles.reviewer)) return [];
  const datasets = listedDatasets(nodeOf(protocol, id));
  return roles.workers.flatMap((worker) =>
    listedDatasets(nodeOf(protocol, worker))
      .filter((name) => datasets.includes(name))
      .map((name) => `agent:${worker}:${name}`),
  );
}
