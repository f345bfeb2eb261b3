import { stagePlan } from "../../protocol/stages.ts";
import { readSlot } from "../../store/slots.ts";
import { fetchTable } from "../dataset/files.ts";
import { describeTable } from "../duckdb/describe.ts";
import { runQuery } from "../duckdb/query.ts";
import { headOf, lineageOf } from "../workspace/lineage.ts";
import { chooseSlot, fetchNamed, fetchTrainHalf, readHead, type ToolContext } from "./reach.ts";

type InSlot = { slot?: string };

export async function describeDataset(desk: ToolContext, given: InSlot): Promise<object> {
  const slot = chooseSlot(desk, given.slot, "read");
  const { version, table } = await readHead(desk.workspace, slot);
  const summaries = await describeTable(
    await fetchTable(desk.workspace.storage.blobs, table, desk.dir, "train"),
    desk.dir,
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

export async function query(desk: ToolContext, { sql, slot }: InSlot & { sql: string }): Promise<object> {
  const train = await fetchTrainHalf(desk, chooseSlot(desk, slot, "read"));
  return runQuery({ sql, tables: { ...(await fetchNamed(desk, sql)), train }, scratchDir: desk.dir }, desk.limits);
}

export async function workspaceStatus(desk: ToolContext, given: InSlot): Promise<object> {
  const { storage, runId, protocol } = desk.workspace;
  const slot = chooseSlot(desk, given.slot, "read");
  const state = await readSlot(storage, runId, slot.key);
  return {
    slot: slot.key,
    head: headOf(slot, state).name,
    lineage: lineageOf(slot, state).map(({ name, rows, columns }) => ({ name, rows, columns })),
    scratchOfStage: state.scratch?.stage,
    stages: stagePlan(protocol).map(({ id }) => id),
  };
}
