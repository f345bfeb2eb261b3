import { listedDatasets, nodeOf, stageOf } from "../../protocol/agent.ts";
import { fieldValues } from "../../protocol/field-values.ts";
import { ancestors } from "../../protocol/graph.ts";
import type { ScoreNode, ScriptNode } from "../../protocol/schema.ts";
import type { Task } from "../../protocol/score-fields.ts";
import type { Column, TableShape } from "../../store/tables.ts";
import { fetchTable } from "../dataset/files.ts";
import { DataError, type TableFiles } from "../duckdb/files.ts";
import { readColumns } from "../duckdb/rows.ts";
import { type Frame, type FrameColumn, rowsOf, score, taskOf } from "../score/index.ts";
import { runScript } from "../script/run.ts";
import type { Computed, Interpreter, Limits, Upstream } from "../workspace/engine.ts";
import { ownSlots, type Slot, type Workspace } from "../workspace/workspace.ts";
import { readHead } from "./slot-access.ts";

const MAX_SCRIPT_CELLS = 2_000_000;
const MAX_LINEAR_CELLS = 20_000_000;

type Computation = { workspace: Workspace; id: string; limits: Limits; dir: string };
type Interpreted = Computation & { interpreter: Interpreter };

export function compute(
  work: Computation,
  { inputs, outputs, item, interpreter = runScript }: Upstream,
): Promise<Computed> {
  const node = nodeOf(work.workspace.protocol, work.id);
  const nodes = Object.fromEntries(
    [...outputs].map(([id, { text, fields, items }]) => [id, { output: text, fields, ...(items && { items }) }]),
  );
  const argument = { inputs, nodes, ...(item && { item: item.value, index: item.index }) };
  if (node.type === "script") return runScriptNode({ ...work, interpreter }, node, argument);
  if (node.type === "score") return runScoreNode({ ...work, interpreter }, node, argument);
  throw new Error(`${work.id} is neither a script nor a score`);
}

async function frameOf(file: string, columns: Column[], rows: number, dir: string): Promise<Frame> {
  const values = await readColumns(file, columns, dir);
  return { rows, columns: columns.map(({ name, type }) => ({ name, type, values: values.get(name) ?? [] })) };
}

function refuseBeyond(limit: number, who: string, { columns }: TableShape, rows: number): void {
  const cells = rows * columns.length;
  if (cells > limit) throw new DataError(`The table has ${cells} cells, and ${who} takes ${limit} at most`);
}

async function runScriptNode(
  { workspace, id, limits, dir, interpreter }: Interpreted,
  node: ScriptNode,
  argument: object,
): Promise<Computed> {
  const [slot] = ownSlots(workspace, id);
  const table = slot && (await readHead(workspace, slot)).table;
  if (table) refuseBeyond(MAX_SCRIPT_CELLS, "a script", table, table.rows.train);
  const files = table && (await fetchTable(workspace.storage.blobs, table, dir, "train"));
  const train = files && rowsOf(await frameOf(files.train, files.columns, files.rows.train, dir));

  const outcome = await interpreter(node.code, { ...argument, train }, limits);
  if (outcome.type !== "value") return outcome;
  const fields = fieldValues(node.output, outcome.value);
  if (!fields.ok) return { type: "error", code: "script_failed", message: fields.message };
  return { type: "computed", fields: fields.value, caveats: [], logs: outcome.logs };
}

async function runScoreNode(
  { workspace, id, limits, dir, interpreter }: Interpreted,
  node: ScoreNode,
  scriptArgument: object,
): Promise<Computed> {
  const [slot] = ownSlots(workspace, id);
  if (!slot) throw new Error(`The score node ${id} has no dataset`);
  const { table, version, lineage, splitByAgent } = await readHead(workspace, slot);
  const [limit, who] =
    node.estimator === "linear" ? [MAX_LINEAR_CELLS, "the linear estimator"] : [MAX_SCRIPT_CELLS, "a script"];
  refuseBeyond(limit, who, table, version.rows);
  const files = await fetchTable(workspace.storage.blobs, table, dir, "both");
  if (files.test === undefined) throw new DataError(`${slot.key} was never split, so there is nothing to score it on`);

  const [train, trainTarget] = await halfOf(files, files.train, files.rows.train, dir);
  const [test, testTarget] = await halfOf(files, files.test, files.rows.test ?? 0, dir);
  const outcome = await score(
    {
      train,
      test,
      trainTarget,
      testTarget,
      task: node.task ?? (await taskOfDataset(workspace, slot, trainTarget, dir)),
      estimator: node.estimator === "linear" ? "linear" : { code: node.estimator.code, interpreter },
      scriptArgument,
    },
    limits,
  );
  if (outcome.type !== "scored") return outcome;
  const tainted = splitByAgent
    ? ["An agent that could see the whole table made the split, so the score may be too high."]
    : [];
  const { protocol } = workspace;
  const expected = ancestors(protocol, id).flatMap(
    (node) => (listedDatasets(nodeOf(protocol, node)).includes(slot.pin.name) && stageOf(protocol, node)) || [],
  );
  const missing = [...new Set(expected)].filter((stage) => !lineage.some((accepted) => accepted.stage === stage));
  const unfinished =
    missing.length > 0 ? [`This is the score of ${version.name}: ${missing.join(", ")} was never accepted.`] : [];
  return {
    type: "computed",
    fields: outcome.fields,
    caveats: [...unfinished, ...tainted, ...outcome.caveats],
    logs: [`Scored ${version.name} (${version.id})`],
  };
}

/** Uses the pinned dataset, or an agent could turn regression into classification by dropping train rows. */
async function taskOfDataset(workspace: Workspace, { pin }: Slot, target: FrameColumn, dir: string): Promise<Task> {
  if (target.type !== "integer") return taskOf(target);
  const raw = await fetchTable(workspace.storage.blobs, pin.table, dir, "train");
  const { columns } = await frameOf(
    raw.train,
    raw.columns.filter(({ name }) => name === target.name),
    raw.rows.train,
    dir,
  );
  return taskOf(columns[0] ?? target);
}

/** A half's features, without the id column, and its target. */
async function halfOf(table: TableFiles, file: string, rows: number, dir: string): Promise<[Frame, FrameColumn]> {
  const { columns } = await frameOf(
    file,
    table.columns.filter(({ name }) => name !== table.idColumn),
    rows,
    dir,
  );
  const target = columns.find(({ name }) => name === table.target);
  if (!target) throw new DataError("The table has no target to be scored on");
  return [{ rows, columns: columns.filter((column) => column !== target) }, target];
}
