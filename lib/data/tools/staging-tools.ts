import { stageOf } from "../../protocol/agent.ts";
import { gateViolations } from "../../protocol/gates.ts";
import { type Stage, stagePlan, writableStages } from "../../protocol/stages.ts";
import {
  changeSlot,
  type Manifest,
  readManifest,
  type SlotState,
  withApplied,
  writeManifest,
} from "../../store/slots.ts";
import type { StoredTable } from "../../store/tables.ts";
import { fetchTable, storeTable } from "../dataset/files.ts";
import { DataError } from "../duckdb/files.ts";
import { splitTable } from "../duckdb/split.ts";
import { runTransform } from "../duckdb/transform.ts";
import {
  headOf,
  inputOf,
  LAST_TRANSFORM,
  lineageOf,
  manifestOf,
  SPLIT,
  sizeOf,
  type Version,
  versionId,
} from "../workspace/lineage.ts";
import type { Slot } from "../workspace/workspace.ts";
import { chooseSlot, fetchNamed, type ToolContext } from "./slot-access.ts";

type InStage = { slot?: string; stage?: string };
type Change = { state?: SlotState; result: object };

/** Applies a call's change in one conditional write. A replay changes nothing, and gets the same result. */
async function once(ctx: ToolContext, slot: Slot, change: (state: SlotState) => Promise<Change>): Promise<string> {
  const { workspace, call } = ctx;
  let told = "";
  await changeSlot(workspace.storage, workspace.runId, slot.key, async (before) => {
    const earlier = before.applied.find((applied) => applied.call === call.id);
    const { state, result } = earlier ? { state: undefined, result: {} } : await change(before);
    told = earlier?.told ?? JSON.stringify(result);
    return state && withApplied(state, { call: call.id, told });
  });
  return told;
}

function chooseStage({ workspace: { protocol }, call }: ToolContext, id: string | undefined): Stage {
  const writable = writableStages(protocol, call.node);
  const stage = writable.find((candidate) => candidate.id === (id ?? stageOf(protocol, call.node)));
  if (stage) return stage;
  throw new DataError(`Give as stage one that you may write: ${writable.map((candidate) => candidate.id).join(", ")}`);
}

/** A stage's input, and its scratch table if this node built it from that same input. */
async function loadStage(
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
    result: { slot: slot.key, accepted: stage.name, rows: manifest.table.rows, columns: accepted.columns },
  };
}

export function transform(ctx: ToolContext, args: InStage & { sql: string }): Promise<string> {
  const { storage, runId } = ctx.workspace;
  const [slot, stage] = [chooseSlot(ctx, args.slot, "write"), chooseStage(ctx, args.stage)];
  return once(ctx, slot, async (state) => {
    const { parent, input, scratch } = await loadStage(ctx, slot, state, stage);
    const from = (!stage.fixedInput && scratch) || { ...input, sql: [] };
    const request = {
      sql: args.sql,
      input: await fetchTable(storage.blobs, from.table, ctx.dir, "both"),
      others: await fetchNamed(ctx, args.sql),
      outDir: ctx.dir,
    };
    const table = await storeTable(storage.blobs, ["run", runId], await runTransform(request, ctx.limits));
    const manifest = await writeManifest(storage, runId, { ...from, table, sql: [...from.sql, args.sql] });
    return {
      state: { ...state, scratch: { node: ctx.call.node, stage: stage.id, parent: parent.id, manifest } },
      result: {
        slot: slot.key,
        scratchOfStage: stage.id,
        builtOn: from === scratch ? LAST_TRANSFORM : parent.name,
        rows: table.rows,
        columns: table.columns.map(({ name }) => name),
      },
    };
  });
}

export function acceptStage(ctx: ToolContext, args: InStage): Promise<string> {
  const [slot, stage] = [chooseSlot(ctx, args.slot, "write"), chooseStage(ctx, args.stage)];
  return once(ctx, slot, async (state) => {
    const { parent, input, scratch } = await loadStage(ctx, slot, state, stage);
    // A repeated accept has no scratch, and must not replace the accepted version with the unchanged input.
    if (!scratch && lineageOf(slot, state).some((version) => version.stage === stage.id)) {
      return { result: { slot: slot.key, alreadyAccepted: stage.name } };
    }
    const manifest = scratch ?? { ...input, sql: [] };
    const violations = gateViolations(stage, input.table, manifest.table);
    if (violations.length > 0) throw new DataError(`${stage.name} was refused. ${violations.join(" ")}`);
    return withVersion(ctx, slot, state, { stage, parent, manifest });
  });
}

export function resetStage(ctx: ToolContext, args: InStage): Promise<string> {
  const [slot, stage] = [chooseSlot(ctx, args.slot, "write"), chooseStage(ctx, args.stage)];
  return once(ctx, slot, async (state) => {
    const discarded = state.scratch?.stage === stage.id;
    return { state: discarded ? { ...state, scratch: undefined } : undefined, result: { slot: slot.key, discarded } };
  });
}

type SplitArgs = { slot?: string; testSize: number; seed?: number; groupColumn?: string; target?: string };

export function trainTestSplit(
  ctx: ToolContext,
  { slot: name, seed = 0, target, ...options }: SplitArgs,
): Promise<string> {
  const { storage, runId } = ctx.workspace;
  const slot = chooseSlot(ctx, name, "write");
  return once(ctx, slot, async (state) => {
    const parent = headOf(slot, state);
    const { table: whole } = await manifestOf(ctx.workspace, slot, parent);
    if (whole.test) throw new DataError(`${slot.key} is already split`);
    const files = await fetchTable(storage.blobs, { ...whole, target: targetOf(whole, target) }, ctx.dir, "both");
    const split = await splitTable(files, { ...options, seed }, ctx.dir);
    const table = await storeTable(storage.blobs, ["run", runId], split.table);
    return withVersion(ctx, slot, state, { stage: SPLIT, parent, manifest: { table, sql: [], splitByAgent: true } });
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
