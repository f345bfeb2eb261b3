import { stageOf } from "../../protocol/agent.ts";
import { gateViolations } from "../../protocol/gates.ts";
import { type Stage, stagePlan, writableStages } from "../../protocol/stages.ts";
import { changeSlot, type Manifest, readManifest, type SlotState, writeManifest } from "../../store/slots.ts";
import type { StoredTable } from "../../store/tables.ts";
import { fetchTable, storeTable } from "../dataset/files.ts";
import { DataError } from "../duckdb/files.ts";
import { splitTable } from "../duckdb/split.ts";
import { runTransform } from "../duckdb/transform.ts";
import {
  headOf,
  inputOf,
  lineageOf,
  manifestOf,
  SPLIT,
  sizeOf,
  type Version,
  versionId,
} from "../workspace/lineage.ts";
import type { Slot } from "../workspace/workspace.ts";
import { chooseSlot, fetchNamed, type ToolContext } from "./reach.ts";

type InStage = { slot?: string; stage?: string };
type Change = { state?: SlotState; report: object };

/** Far more than a delivery can fall behind by. */
const REMEMBERED_CALLS = 200;

/** Makes a call's change in one conditional write. A replay of the call changes nothing, and is told the same. */
async function once(desk: ToolContext, slot: Slot, change: (state: SlotState) => Promise<Change>): Promise<string> {
  const { workspace, call } = desk;
  let told = "";
  await changeSlot(workspace.storage, workspace.runId, slot.key, async (before) => {
    const earlier = before.applied.find((applied) => applied.call === call.id);
    const { state, report } = earlier ? { state: undefined, report: {} } : await change(before);
    // Only the latest call can still lack its result in the journal.
    told = earlier?.told ?? JSON.stringify(report);
    const remembered = before.applied.slice(1 - REMEMBERED_CALLS).map((applied) => ({ call: applied.call }));
    return state && { ...state, applied: [...remembered, { call: call.id, told }] };
  });
  return told;
}

function chooseStage({ workspace: { protocol }, call }: ToolContext, id: string | undefined): Stage {
  const writable = writableStages(protocol, call.node);
  const stage = writable.find((candidate) => candidate.id === (id ?? stageOf(protocol, call.node)));
  if (stage) return stage;
  throw new DataError(`Give as stage one that you may write: ${writable.map((candidate) => candidate.id).join(", ")}`);
}

/** A stage's input, and its scratch if this node built that on this input. */
async function standingOf(
  { workspace, call }: ToolContext,
  slot: Slot,
  state: SlotState,
  stage: Stage,
): Promise<{ parent: Version; input: Manifest; scratch?: Manifest }> {
  if (!(await manifestOf(workspace, slot, headOf(slot, state))).table.test) {
    throw new DataError(`${slot.key} has no stages until it is split; call train_test_split first`);
  }
  const plan = stagePlan(workspace.protocol);
  const previous = plan[plan.findIndex(({ id }) => id === stage.id) - 1];
  const parent = inputOf(slot, state, previous);
  if (!parent) throw new DataError(`The stage ${stage.id} reads ${previous?.name}, which has not been accepted`);
  const { scratch } = state;
  const isOwn = scratch?.node === call.node && scratch.stage === stage.id && scratch.parent === parent.id;
  return {
    parent,
    input: await manifestOf(workspace, slot, parent),
    scratch: isOwn ? await readManifest(workspace.storage, scratch.manifest) : undefined,
  };
}

async function withVersion(
  { workspace, call }: ToolContext,
  slot: Slot,
  state: SlotState,
  version: { stage: Pick<Stage, "id" | "name">; parent: Version; manifest: Manifest },
): Promise<Change> {
  const { stage, parent, manifest } = version;
  const accepted = {
    id: versionId(slot, state.versions.length + 1),
    name: stage.name,
    stage: stage.id,
    parent: parent.id,
    node: call.node,
    ...sizeOf(manifest.table),
    createdAt: new Date().toISOString(),
    manifest: await writeManifest(workspace.storage, workspace.runId, manifest),
  };
  return {
    state: { ...state, versions: [...state.versions, accepted], scratch: undefined },
    report: { slot: slot.key, accepted: stage.name, rows: manifest.table.rows, columns: accepted.columns },
  };
}

export function transform(desk: ToolContext, given: InStage & { sql: string }): Promise<string> {
  const { storage, runId } = desk.workspace;
  const [slot, stage] = [chooseSlot(desk, given.slot, "write"), chooseStage(desk, given.stage)];
  return once(desk, slot, async (state) => {
    const { parent, input, scratch } = await standingOf(desk, slot, state, stage);
    const from = (!stage.fixedInput && scratch) || { ...input, sql: [] };
    const request = {
      sql: given.sql,
      input: await fetchTable(storage.blobs, from.table, desk.dir, "both"),
      others: await fetchNamed(desk, given.sql),
      outDir: desk.dir,
    };
    const table = await storeTable(storage.blobs, ["run", runId], await runTransform(request, desk.limits));
    const manifest = await writeManifest(storage, runId, { ...from, table, sql: [...from.sql, given.sql] });
    return {
      state: { ...state, scratch: { node: desk.call.node, stage: stage.id, parent: parent.id, manifest } },
      report: {
        slot: slot.key,
        scratchOfStage: stage.id,
        builtOn: from === scratch ? "the last transform" : parent.name,
        rows: table.rows,
        columns: table.columns.map(({ name }) => name),
      },
    };
  });
}

export function acceptStage(desk: ToolContext, given: InStage): Promise<string> {
  const [slot, stage] = [chooseSlot(desk, given.slot, "write"), chooseStage(desk, given.stage)];
  return once(desk, slot, async (state) => {
    const { parent, input, scratch } = await standingOf(desk, slot, state, stage);
    // A second accept must not put the stage's bare input in the place of the work that the first one accepted.
    if (!scratch && lineageOf(slot, state).some((version) => version.stage === stage.id)) {
      return { report: { slot: slot.key, alreadyAccepted: stage.name } };
    }
    const manifest = scratch ?? { ...input, sql: [] };
    const faults = gateViolations(stage, input.table, manifest.table);
    if (faults.length > 0) throw new DataError(`${stage.name} was refused. ${faults.join(" ")}`);
    return withVersion(desk, slot, state, { stage, parent, manifest });
  });
}

export function resetStage(desk: ToolContext, given: InStage): Promise<string> {
  const [slot, stage] = [chooseSlot(desk, given.slot, "write"), chooseStage(desk, given.stage)];
  return once(desk, slot, async (state) => {
    const discarded = state.scratch?.stage === stage.id;
    return { state: discarded ? { ...state, scratch: undefined } : undefined, report: { slot: slot.key, discarded } };
  });
}

type Splitting = { slot?: string; testSize: number; seed?: number; groupColumn?: string; target?: string };

export function trainTestSplit(
  desk: ToolContext,
  { slot: name, seed = 0, target, ...options }: Splitting,
): Promise<string> {
  const { storage, runId } = desk.workspace;
  const slot = chooseSlot(desk, name, "write");
  return once(desk, slot, async (state) => {
    const parent = headOf(slot, state);
    const { table: whole } = await manifestOf(desk.workspace, slot, parent);
    if (whole.test) throw new DataError(`${slot.key} is already split`);
    const files = await fetchTable(storage.blobs, { ...whole, target: targetOf(whole, target) }, desk.dir, "both");
    const split = await splitTable(files, { ...options, seed }, desk.dir);
    const table = await storeTable(storage.blobs, ["run", runId], split.table);
    return withVersion(desk, slot, state, { stage: SPLIT, parent, manifest: { table, sql: [], splitByAgent: true } });
  });
}

/** An agent may name a target only where the dataset has none, or it could choose an easier one to be scored on. */
function targetOf({ target, idColumn, columns }: StoredTable, chosen: string | undefined): string | undefined {
  if (chosen === undefined || chosen === target) return target;
  if (target !== undefined) throw new DataError(`The target is ${target}, and can't be changed`);
  if (chosen === idColumn || columns.find(({ name }) => name === chosen)?.missing !== 0) {
    throw new DataError("The target must be a column without blanks, other than the id column");
  }
  return chosen;
}
