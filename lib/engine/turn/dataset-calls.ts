import { datasetTools } from "../../protocol/prompt/dataset-tools.ts";
import type { BoundTool } from "../../store/entries.ts";
import type { TurnContext } from "./context.ts";
import { storeResult } from "./tool-calls.ts";
import type { BuiltInUse } from "./tool-plan.ts";

/** For one statement on one table. Well under the Lambda's time, which must also move the files. */
const MAX_SQL_MS = 5 * 60_000;

export function boundDatasetTools({ workspace, agent }: Pick<TurnContext, "workspace" | "agent">): BoundTool[] {
  if (!workspace) return [];
  const { protocol, pins } = workspace;
  const split = new Map(pins.map(({ name, table }) => [name, table.test !== undefined]));
  return datasetTools(protocol, agent.id, split).map((tool) => ({ ...tool, source: { workspace: true } }));
}

/** No `tool_intent` is journalled: the slot records the calls that changed it, so repeating one is safe. */
export async function useDatasetTool(context: TurnContext, use: BuiltInUse, timeLeftMs: number): Promise<undefined> {
  const { workspace, engine, journal, agent, stopped } = context;
  if (!engine || !workspace) throw new Error("Only the data Lambda can run a dataset tool");
  const started = performance.now();
  const call = {
    id: `${journal.turn}/${use.reply}/${use.index}`,
    node: agent.id,
    tool: use.tool,
    arguments: use.arguments,
  };
  const result = await engine.useTool(workspace, call, {
    signal: stopped,
    timeoutMs: Math.min(timeLeftMs, MAX_SQL_MS),
  });
  if (result) await storeResult(context, use, { ...result, durationMs: Math.round(performance.now() - started) });
}
