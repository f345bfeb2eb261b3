import { stagePlan } from "../../protocol/stages.ts";
import { readSlot } from "../../store/slots.ts";
import { fetchTable } from "../dataset/files.ts";
import { describeTable } from "../duckdb/describe.ts";
import { runQuery } from "../duckdb/query.ts";
import { headOf, lineageOf } from "../workspace/lineage.ts";
import { chooseSlot, fetchNamed, fetchTrainHalf, readHead, type ToolContext } from "./slot-access.ts";

type InSlot = { slot?: string };

export async function describeDataset(context: ToolContext, args: InSlot): Promise<object> {
  const slot = chooseSlot(context, args.slot, "read");
  const { version, table } = await readHead(context.workspace, slot);
  const summaries = await describeTable(
    await fetchTable(context.workspace.storage.blobs, table, context.dir, "train"),
    context.dir,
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

export async function query(context: ToolContext, { sql, slot }: InSlot & { sql: string }): Promise<object> {
  const train = await fetchTrainHalf(context, chooseSlot(context, slot, "read"));
  return runQuery(
    { sql, tables: { ...(await fetchNamed(context, sql)), train }, scratchDir: context.dir },
    context.limits,
  );
}

export async function workspaceStatus(context: ToolContext, args: InSlot): Promise<object> {
  const { storage, runId, protocol } = context.workspace;
  const slot = chooseSlot(context, args.slot, "read");
  const state = await readSlot(storage, runId, slot.key);
  return {
    slot: slot.key,
    head: headOf(slot, state).name,
    lineage: lineageOf(slot, state).map(({ name, rows, columns }) => ({ name, rows, columns })),
    scratchOfStage: state.scratch?.stage,
    stages: stagePlan(protocol).map(({ id }) => id),
  };
}
