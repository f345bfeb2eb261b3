import { z } from "zod";
import { nodeOf } from "../agent.ts";
import { readableWorkerSlots } from "../datasets.ts";
import type { Protocol } from "../schema.ts";
import { writableStages } from "../stages.ts";
import * as wording from "./dataset-wording.ts";

const slot = z.string().optional().describe(wording.ARGUMENTS.slot);
const stage = z.string().optional().describe(wording.ARGUMENTS.stage);
const sql = z.string().min(1).describe(wording.ARGUMENTS.sql);

/** `stage` is optional here. `inputSchemaOf` makes it required for a node that has no stage of its own. */
export const DATASET_TOOL_ARGUMENTS = {
  describe_dataset: z.strictObject({ slot }),
  query: z.strictObject({ sql, slot }),
  transform: z.strictObject({ stage, sql, slot }),
  accept_stage: z.strictObject({ stage, slot }),
  reset_stage: z.strictObject({ stage, slot }),
  workspace_status: z.strictObject({ slot }),
  train_test_split: z.strictObject({
    testSize: z.number().gt(0).lt(1).default(0.3).describe(wording.ARGUMENTS.testSize),
    seed: z.int32().min(0).optional().describe(wording.ARGUMENTS.seed),
    groupColumn: z.string().optional().describe(wording.ARGUMENTS.groupColumn),
    target: z.string().optional().describe(wording.ARGUMENTS.target),
    slot,
  }),
};

export type DatasetToolName = keyof typeof DATASET_TOOL_ARGUMENTS;
export type DatasetTool = { name: DatasetToolName; description: string; inputSchema: Record<string, unknown> };

/** `split` says of each dataset whether it has a test half. */
export function datasetTools(protocol: Protocol, id: string, split: ReadonlyMap<string, boolean>): DatasetTool[] {
  const node = nodeOf(protocol, id);
  if (node.type !== "agent" || node.datasets.length === 0) return [];
  const { datasets } = node;
  const access = { datasets, workerSlots: readableWorkerSlots(protocol, id), stages: writableStages(protocol, id) };
  const unsplit = datasets.filter((name) => split.get(name) === false);
  const tool = (name: DatasetToolName, description: string): DatasetTool => ({
    name,
    description,
    inputSchema: inputSchemaOf(DATASET_TOOL_ARGUMENTS[name], node.stage !== undefined),
  });
  return [
    tool("describe_dataset", wording.describeDataset(access)),
    tool("query", wording.query(access)),
    tool("transform", wording.transform(access)),
    tool("accept_stage", wording.acceptStage(access)),
    tool("reset_stage", wording.RESET_STAGE),
    tool("workspace_status", wording.WORKSPACE_STATUS),
    ...(unsplit.length > 0 ? [tool("train_test_split", wording.trainTestSplit(unsplit))] : []),
  ];
}

function inputSchemaOf(schema: z.ZodObject, hasOwnStage: boolean): Record<string, unknown> {
  const offered = "stage" in schema.shape && !hasOwnStage ? schema.required({ stage: true }) : schema;
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(offered, { io: "input" });
  return inputSchema;
}
