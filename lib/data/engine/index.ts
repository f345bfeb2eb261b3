import type { z } from "zod";
import { lineOf, parseWith } from "../../base/problem.ts";
import { DATASET_TOOL_ARGUMENTS as ARGUMENTS, type DatasetToolName } from "../../protocol/prompt/dataset-tools.ts";
import { badArguments, toolError } from "../../protocol/prompt/wording.ts";
import { withScratch } from "../dataset/files.ts";
import { DataError } from "../duckdb/files.ts";
import type { Computed, DataEngine, DatasetCall, Limits, Upstream } from "../workspace/engine.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { compute } from "./compute.ts";
import type { ToolContext } from "./reach.ts";
import { describeDataset, query, workspaceStatus } from "./reading-tools.ts";
import { acceptStage, resetStage, trainTestSplit, transform } from "./staging-tools.ts";

type Result = { text: string; isError: boolean };
type Tool = (desk: ToolContext) => Promise<Result>;

function tool<Given>(
  schema: z.ZodType<Given>,
  run: (desk: ToolContext, given: Given) => Promise<object | string>,
): Tool {
  return async (desk) => {
    // Models write null for an argument that they mean to leave out.
    const given = parseWith(
      schema,
      Object.fromEntries(Object.entries(desk.call.arguments).filter(([, value]) => value !== null)),
    );
    if (!given.ok) {
      return { text: badArguments(given.problems.map(lineOf).join("; ")), isError: true };
    }
    const report = await run(desk, given.value);
    return { text: typeof report === "string" ? report : JSON.stringify(report), isError: false };
  };
}

const TOOLS: ReadonlyMap<string, Tool> = new Map(
  Object.entries({
    describe_dataset: tool(ARGUMENTS.describe_dataset, describeDataset),
    query: tool(ARGUMENTS.query, query),
    workspace_status: tool(ARGUMENTS.workspace_status, workspaceStatus),
    transform: tool(ARGUMENTS.transform, transform),
    accept_stage: tool(ARGUMENTS.accept_stage, acceptStage),
    reset_stage: tool(ARGUMENTS.reset_stage, resetStage),
    train_test_split: tool(ARGUMENTS.train_test_split, trainTestSplit),
  } satisfies Record<DatasetToolName, Tool>),
);

export const DATA_ENGINE: DataEngine = {
  async useTool(workspace: Workspace, call: DatasetCall, limits: Limits): Promise<Result | undefined> {
    const use = TOOLS.get(call.tool);
    if (!use) throw new Error(`There is no dataset tool ${call.tool}`);
    try {
      return await withScratch((dir) => use({ workspace, call, limits, dir }));
    } catch (error) {
      if (limits.signal.aborted) return undefined;
      if (error instanceof DataError) return { text: toolError(error.message), isError: true };
      throw error;
    }
  },

  async compute(workspace: Workspace, id: string, upstream: Upstream, limits: Limits): Promise<Computed> {
    try {
      return await withScratch((dir) => compute({ workspace, id, limits, dir }, upstream));
    } catch (error) {
      if (error instanceof DataError) return { type: "error", code: "data_unusable", message: error.message };
      throw error;
    }
  },
};
