import type { Storage } from "../../platform/platform.ts";
import { listedDatasets, nodeOf } from "../../protocol/agent.ts";
import type { Pin } from "../../protocol/catalog/dataset-pins.ts";
import { withDescendants } from "../../protocol/children.ts";
import { datasetsOf, readableWorkerSlots } from "../../protocol/datasets.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { supervisorRoles } from "../../protocol/supervisor-roles.ts";

/** A run's private data. It starts as the datasets that the run pinned, and is never shared with another run. */
export type Workspace = { storage: Storage; runId: string; protocol: Protocol; pins: Pin[] };

/** One line of versions of a dataset, like a git branch. */
export type Slot = { key: string; pin: Pin };

function slotOf({ pins }: Workspace, owner: string, dataset: string): Slot {
  const pin = pins.find(({ name }) => name === dataset);
  if (!pin) throw new Error(`The run has not pinned the dataset ${dataset}`);
  return { key: `${owner}:${dataset}`, pin };
}

function workersOf({ protocol }: Workspace): string[] {
  return protocol.strategy === "supervisor" ? supervisorRoles(protocol).workers : [];
}

/** The slots that a node may write. A supervisor's workers run side by side, so each has its own. */
export function ownSlots(workspace: Workspace, node: string): Slot[] {
  const owner = workersOf(workspace).includes(node) ? `agent:${node}` : "dataset";
  return [...new Set(listedDatasets(nodeOf(workspace.protocol, node)))].map((name) => slotOf(workspace, owner, name));
}

export function allSlots(workspace: Workspace): Slot[] {
  const slots = [
    ...datasetsOf(workspace.protocol).map((name) => slotOf(workspace, "dataset", name)),
    ...withDescendants(workspace.protocol).flatMap((protocol) => {
      const team = { ...workspace, protocol };
      return workersOf(team).flatMap((worker) => ownSlots(team, worker));
    }),
  ];
  return [...new Map(slots.map((slot) => [slot.key, slot])).values()];
}

/** A node's own slots and, for a supervisor or a reviewer, its workers' too. */
export function readableSlots(workspace: Workspace, node: string): Slot[] {
  const workerKeys = readableWorkerSlots(workspace.protocol, node);
  const workers = workerKeys.length > 0 ? allSlots(workspace).filter(({ key }) => workerKeys.includes(key)) : [];
  return [...ownSlots(workspace, node), ...workers];
}
