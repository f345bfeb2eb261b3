import { readableWorkerSlots } from "../../protocol/datasets.ts";
import { type Manifest, readSlot } from "../../store/slots.ts";
import { fetchTable } from "../dataset/files.ts";
import { DataError, type TableFiles } from "../duckdb/files.ts";
import type { DatasetCall, Limits } from "../workspace/engine.ts";
import { headOf, lineageOf, manifestOf, type Version } from "../workspace/lineage.ts";
import { allSlots, ownSlots, type Slot, type Workspace } from "../workspace/workspace.ts";

/** One dataset tool's call, with a scratch folder for its files. */
export type ToolContext = { workspace: Workspace; call: DatasetCall; limits: Limits; dir: string };

/** Every name by which a node can reach a slot: keys, and its own datasets' names. */
function reachable({ workspace, call }: ToolContext, purpose: "read" | "write"): Map<string, Slot> {
  const own = ownSlots(workspace, call.node);
  const workerKeys = purpose === "read" ? readableWorkerSlots(workspace.protocol, call.node) : [];
  const slots = [...own, ...allSlots(workspace).filter(({ key }) => workerKeys.includes(key))];
  return new Map([
    ...own.map((slot) => [slot.pin.name, slot] as const),
    ...slots.map((slot) => [slot.key, slot] as const),
  ]);
}

/** The named slot or, without a name, the node's only one. */
export function chooseSlot(desk: ToolContext, name: string | undefined, purpose: "read" | "write"): Slot {
  const slots = reachable(desk, purpose);
  const [only, another] = ownSlots(desk.workspace, desk.call.node);
  const chosen = name === undefined ? (another ? undefined : only) : slots.get(name);
  if (chosen) return chosen;
  const keys = [...new Set([...slots.values()].map(({ key }) => key))].join(", ");
  const fault =
    name === undefined ? "There are several slots" : `There is no slot ${JSON.stringify(name)} that you can ${purpose}`;
  throw new DataError(`${fault}; give one of these as slot: ${keys}`);
}

/** Read at each call, never once a turn: a peer may have moved it meanwhile. */
export async function readHead(
  workspace: Workspace,
  slot: Slot,
): Promise<Manifest & { version: Version; lineage: Version[] }> {
  const state = await readSlot(workspace.storage, workspace.runId, slot.key);
  const version = headOf(slot, state);
  return { ...(await manifestOf(workspace, slot, version)), version, lineage: lineageOf(slot, state) };
}

export async function fetchTrainHalf({ workspace, dir }: ToolContext, slot: Slot): Promise<TableFiles> {
  return fetchTable(workspace.storage.blobs, (await readHead(workspace, slot)).table, dir, "train");
}

/** The train halves of the slots that the SQL may be naming. It has to spell a name to use it. */
export async function fetchNamed(desk: ToolContext, sql: string): Promise<Record<string, TableFiles>> {
  const spelled = sql.toLowerCase();
  const named: [string, TableFiles][] = [];
  for (const [name, slot] of reachable(desk, "read")) {
    const lower = name.toLowerCase();
    if (lower !== "train" && lower !== "input" && spelled.includes(lower))
      named.push([name, await fetchTrainHalf(desk, slot)]);
  }
  return Object.fromEntries(named);
}
