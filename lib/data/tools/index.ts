import { tmpdir } from "node:os";
import type { z } from "zod";
import { lineOf, parseWith } from "../../base/problem.ts";
import { withScratch } from "../../base/scratch.ts";
import { DATASET_TOOL_ARGUMENTS as ARGUMENTS, type DatasetToolName } from "../../protocol/prompt/dataset-tools.ts";
import { badArguments, toolError } from "../../protocol/prompt/wording.ts";
import { DataError } from "../duckdb/files.ts";
import type { Computed, DataEngine, DatasetCall, Limits, Upstream } from "../workspace/engine.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { compute } from "./compute.ts";
import { describeDataset, query, workspaceStatus } from "./reading-tools.ts";
import type { ToolContext } from "./slot-access.ts";
import { acceptStage, resetStage, trainTestSplit, transform } from "./staging-tools.ts";

type Result = { text: string; isError: boolean };
type Tool = (ctx: ToolContext) => Promise<Result>;

function tool<Args>(schema: z.ZodType<Args>, run: (ctx: ToolContext, args: Args) => Promise<object | string>): Tool {
  return async (ctx) => {
    // Models write null for an argument that they mean to leave out.
    const args = parseWith(
      schema,
      Object.fromEntries(Object.entries(ctx.call.arguments).filter(([, value]) => value !== null)),
    );
    if (!args.ok) {
      return { text: badArguments(args.problems.map(lineOf).join("; ")), isError: true };
    }
    const result = await run(ctx, args.value);
    return { text: typeof result === "string" ? result : JSON.stringify(result), isError: false };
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
      return await withScratch(tmpdir(), (dir) => use({ workspace, call, limits, dir }));
    } catch (error) {
      if (limits.signal.aborted) return undefined;
      if (error instanceof DataError) return { text: toolError(error.message), isError: true };
      throw error;
    }
  },

  async compute(workspace: Workspace, id: string, upstream: Upstream, limits: Limits): Promise<Computed> {
    try {
      return await withScratch(tmpdir(), (dir) => compute({ workspace, id, limits, dir }, upstream));
    } catch (error) {
      if (error instanceof DataError) return { type: "error", code: "data_unusable", message: error.message };
      throw error;
    }
  },
};
