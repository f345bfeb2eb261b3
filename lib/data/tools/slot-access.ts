import { type Manifest, readSlot } from "../../store/slots.ts";
import { fetchTable } from "../dataset/files.ts";
import { DataError, type TableFiles } from "../duckdb/files.ts";
import type { DatasetCall, Limits } from "../workspace/engine.ts";
import { headOf, lineageOf, manifestOf, type Version } from "../workspace/lineage.ts";
import { ownSlots, readableSlots, type Slot, type Workspace } from "../workspace/workspace.ts";

export type ToolContext = { workspace: Workspace; call: DatasetCall; limits: Limits; dir: string };

/** The slots that a node may access, by key and, for its own, by dataset name too. */
function accessible({ workspace, call }: ToolContext, purpose: "read" | "write"): Map<string, Slot> {
  const own = ownSlots(workspace, call.node);
  const slots = purpose === "read" ? readableSlots(workspace, call.node) : own;
  return new Map([
    ...own.map((slot) => [slot.pin.name, slot] as const),
    ...slots.map((slot) => [slot.key, slot] as const),
  ]);
}

/** The named slot or, without a name, the node's only one. */
export function chooseSlot(ctx: ToolContext, name: string | undefined, purpose: "read" | "write"): Slot {
  const slots = accessible(ctx, purpose);
  const [only, another] = ownSlots(ctx.workspace, ctx.call.node);
  const chosen = name === undefined ? (another ? undefined : only) : slots.get(name);
  if (chosen) return chosen;
  const keys = [...new Set([...slots.values()].map(({ key }) => key))].join(", ");
  const problem =
    name === undefined ? "There are several slots" : `There is no slot ${JSON.stringify(name)} that you can ${purpose}`;
  throw new DataError(`${problem}; give one of these as slot: ${keys}`);
}

/** Reads a slot's HEAD. Never cached across calls, since a peer may move it during a turn. */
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

/** Fetches the train half of each slot whose name occurs in the SQL. It can't use a slot without naming it. */
export async function fetchNamed(ctx: ToolContext, sql: string): Promise<Record<string, TableFiles>> {
  const lowerSql = sql.toLowerCase();
  const named: [string, TableFiles][] = [];
  for (const [name, slot] of accessible(ctx, "read")) {
    const lower = name.toLowerCase();
    if (lower !== "train" && lower !== "input" && lowerSql.includes(lower))
      named.push([name, await fetchTrainHalf(ctx, slot)]);
  }
  return Object.fromEntries(named);
}
