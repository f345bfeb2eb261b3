import { splitTool } from "../../protocol/agent.ts";
import { guardOf } from "../../protocol/approvals.ts";
import { finishTool } from "../../protocol/prompt/finish-tool.ts";
import { ASK_PERSON } from "../../protocol/prompt/people-wording.ts";
import { isToolConnection } from "../../providers/connection/schema.ts";
import { listTools, type OfferedTool } from "../../providers/tool/list.ts";
import { toolNames } from "../../providers/tool/names.ts";
import type { BoundTool } from "../../store/entries.ts";
import { connectionFor, type FaultEntry, recordFault, type TurnContext, withDeadline } from "./context.ts";
import { boundDatasetTools } from "./dataset-calls.ts";
import type { ResolveTools } from "./decision.ts";
import { backoffMs, MAX_CALL_MS } from "./retry.ts";

/** The most that every provider takes. */
const MAX_TOOLS = 128;

type Granted = OfferedTool & { connection: string };
type ToolFailure = Pick<FaultEntry, "kind" | "code" | "message"> & Partial<FaultEntry>;

/** Lists the node's tools, and journals them under the names that its model will use. */
export async function resolveTools(context: TurnContext, step: ResolveTools): Promise<undefined> {
  const wanted = context.agent.tools.map(splitTool);
  const { outcome: offers, durationMs } = await withDeadline(
    context,
    Math.min(step.timeLeftMs, MAX_CALL_MS),
    (signal) =>
      Promise.all(
        [...new Set(wanted.map(({ connection }) => connection))].map((name) => {
          const names = wanted.filter(({ connection }) => connection === name).map(({ tool }) => tool);
          return grantsOf(context, step, name, names, signal);
        }),
      ),
  );
  if (context.stopped.aborted) return;

  const granted = offers.flatMap((offer) => (Array.isArray(offer) ? offer : []));
  const builtIn = builtInTools(context);
  const failure =
    offers.find((offer): offer is ToolFailure => !Array.isArray(offer)) ?? tooMany(granted.length + builtIn.length);
  if (failure) return void (await recordFault(context, { ...failure, durationMs }));

  const toolIds = granted.map(({ connection, name }) => ({ connection, tool: name }));
  const names = toolNames(toolIds, new Set(builtIn.map((tool) => tool.name)));
  const bound = granted.map(
    ({ connection, name: tool, description, inputSchema, repeatable }, index): BoundTool => ({
      name: names[index] ?? tool,
      description,
      inputSchema,
      source: { connection, tool, repeatable },
    }),
  );
  await context.record({ type: "tools", tools: [...bound, ...builtIn] });
}

/** The tools that need no connection. */
export function builtInTools(context: Pick<TurnContext, "agent" | "workspace" | "peers" | "files">): BoundTool[] {
  const { peers, files, agent } = context;
  return [
    ...boundDatasetTools(context),
    ...(peers?.tools ?? []),
    ...(files?.tools ?? []),
    ...(agent.mayAsk ? [ASK_PERSON] : []),
    ...(agent.finishing ? [finishTool(agent.finishing)] : []),
  ];
}

function tooMany(count: number): ToolFailure | undefined {
  const message = `The node has ${count} tools, and may have ${MAX_TOOLS}; name the ones that it needs`;
  return count > MAX_TOOLS ? { kind: "final", code: "too_many_tools", message } : undefined;
}

async function grantsOf(
  context: TurnContext,
  { tries }: ResolveTools,
  name: string,
  wanted: string[],
  signal: AbortSignal,
): Promise<Granted[] | ToolFailure> {
  const connection = await connectionFor(context, name, isToolConnection);
  if (typeof connection === "string") return { kind: "blocked", code: "connection_unusable", message: connection };

  const listed = await listTools(context.platform, connection, signal);
  if (listed.type === "aborted")
    return { kind: "final", code: "timeout", message: `${name} did not list its tools in time` };
  if (listed.type === "transient") {
    const waitMs = backoffMs(tries + 1, listed.retryAfterSeconds, Math.random());
    return { kind: "transient", code: "tool_server_unavailable", message: `${name}: ${listed.message}`, waitMs };
  }
  if (listed.type !== "tools") {
    return {
      kind: listed.type === "blocked" ? "blocked" : "final",
      code: listed.code,
      message: `${name}: ${listed.message}`,
    };
  }

  const offered = listed.tools.map((tool) => tool.name);
  // Under `<connection>/*`, only the server can tell that a guard is misspelt, and so would guard nothing.
  const guarded = (context.agent.approve ?? []).map((guard) => splitTool(guardOf(guard).tool));
  const missing = [...wanted, ...guarded.flatMap(({ connection, tool }) => (connection === name ? tool : []))].find(
    (tool) => tool !== "*" && !offered.includes(tool),
  );
  if (missing !== undefined) {
    const message = `${name} offers no tool "${missing}"; it offers ${offered.slice(0, 50).join(", ") || "none"}`;
    return { kind: "final", code: "tool_missing", message };
  }
  return listed.tools
    .filter((tool) => wanted.includes("*") || wanted.includes(tool.name))
    .map((tool) => ({ ...tool, connection: name }));
}
