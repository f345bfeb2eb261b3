import type { Stage } from "../../protocol/stages.ts";
import { sha256 } from "../../store/hash.ts";
import { type Manifest, readManifest, readSlots, type SlotState, type StoredVersion } from "../../store/slots.ts";
import type { TableShape } from "../../store/tables.ts";
import { allSlots, type Slot, type Workspace } from "./workspace.ts";

/** The pseudo-stage of the version that an agent's split creates. Like the raw version, it precedes all stages. */
export const SPLIT = { id: "split", name: "v0_split" };

/** What `transform` says it built on, when that was not a version. */
export const LAST_TRANSFORM = "the last transform";

/** An accepted version, or the raw one, which has no parent and no manifest of its own. */
export type Version = Pick<StoredVersion, "id" | "name" | "stage" | "rows" | "columns"> & Partial<StoredVersion>;

/** The id of a slot's nth version, the raw one being the 0th. */
export function versionId(slot: Slot, n: number): string {
  return `ver_${sha256(`${slot.key} ${n}`).slice(0, 12)}`;
}

export function sizeOf({ rows, columns }: TableShape): Pick<Version, "rows" | "columns"> {
  return { rows: rows.train + (rows.test ?? 0), columns: columns.length };
}

function rawVersion(slot: Slot): Version {
  return { id: versionId(slot, 0), name: "v0_raw", stage: "raw", ...sizeOf(slot.pin.table) };
}

/** Oldest first. */
export function versionsOf(slot: Slot, state: SlotState): Version[] {
  return [rawVersion(slot), ...state.versions];
}

export function headOf(slot: Slot, state: SlotState): Version {
  return state.versions.at(-1) ?? rawVersion(slot);
}

/** HEAD and its ancestors, oldest first. Re-accepting a stage drops the versions built on its old one. */
export function lineageOf(slot: Slot, state: SlotState): Version[] {
  const lineage = [headOf(slot, state)];
  for (const version of versionsOf(slot, state).reverse())
    if (version.id === lineage[0]?.parent) lineage.unshift(version);
  return lineage;
}

/** What a stage reads: the accepted version of the one before it. Undefined while there is none. */
export function inputOf(slot: Slot, state: SlotState, previous: Stage | undefined): Version | undefined {
  const stages = previous ? [previous.id] : ["raw", SPLIT.id];
  return lineageOf(slot, state).findLast(({ stage }) => stages.includes(stage));
}

export async function manifestOf({ storage }: Workspace, slot: Slot, version: Version): Promise<Manifest> {
  if (version.manifest) return readManifest(storage, version.manifest);
  return { table: slot.pin.table, sql: [], splitByAgent: false };
}

export type Head = { slot: string; id: string; version: string };

/** The HEAD of each slot that has moved on from its raw version. */
export async function movedHeads(workspace: Workspace): Promise<Head[]> {
  if (workspace.pins.length === 0) return [];
  const states = await readSlots(workspace.storage, workspace.runId);
  return allSlots(workspace).flatMap(({ key }) => {
    const head = states.get(key)?.versions.at(-1);
    return head ? [{ slot: key, id: head.id, version: head.name }] : [];
  });
}
