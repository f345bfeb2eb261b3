import { stagePlan } from "../../protocol/stages.ts";
import { readSlot } from "../../store/slots.ts";
import { fetchTable } from "../dataset/files.ts";
import { describeTable } from "../duckdb/describe.ts";
import { runQuery } from "../duckdb/query.ts";
import { headOf, lineageOf } from "../workspace/lineage.ts";
import { chooseSlot, fetchNamed, fetchTrainHalf, readHead, type ToolContext } from "./slot-access.ts";

type InSlot = { slot?: string };

export async function describeDataset(ctx: ToolContext, args: InSlot): Promise<object> {
  const slot = chooseSlot(ctx, args.slot, "read");
  const { version, table } = await readHead(ctx.workspace, slot);
  const summaries = await describeTable(
    await fetchTable(ctx.workspace.storage.blobs, table, ctx.dir, "train"),
    ctx.dir,
  );
  const meanings = new Map(Object.entries(slot.pin.dictionary));
  return {
    slot: slot.key,
    version: version.name,
    rows: table.rows,
    target: table.target,
    idColumn: table.idColumn,
    trainHalf: summaries.map((summary) => ({ ...summary, meaning: meanings.get(summary.name) })),
  };
}

export async function query(ctx: ToolContext, { sql, slot }: InSlot & { sql: string }): Promise<object> {
  const train = await fetchTrainHalf(ctx, chooseSlot(ctx, slot, "read"));
  return runQuery({ sql, tables: { ...(await fetchNamed(ctx, sql)), train }, scratchDir: ctx.dir }, ctx.limits);
}

export async function workspaceStatus(ctx: ToolContext, args: InSlot): Promise<object> {
  const { storage, runId, protocol } = ctx.workspace;
  const slot = chooseSlot(ctx, args.slot, "read");
  const state = await readSlot(storage, runId, slot.key);
  return {
    slot: slot.key,
    head: headOf(slot, state).name,
    lineage: lineageOf(slot, state).map(({ name, rows, columns }) => ({ name, rows, columns })),
    scratchOfStage: state.scratch?.stage,
    stages: stagePlan(protocol).map(({ id }) => id),
  };
}
