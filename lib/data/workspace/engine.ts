import type { NodeOutput, Sources } from "../../protocol/prompt/assemble.ts";
import type { Workspace } from "./workspace.ts";

export type Limits = { signal: AbortSignal; timeoutMs: number };

/** `id` is the same each time that one call is replayed. */
export type DatasetCall = { id: string; node: string; tool: string; arguments: Record<string, unknown> };

export type ScriptErrorCode = "script_failed" | "script_timeout" | "script_memory";

export type ScriptOutcome =
  | { type: "value"; value: unknown; logs: string[] }
  | { type: "error"; code: ScriptErrorCode; message: string }
  | { type: "aborted" };

/** Calls the `main` that `code` defines. */
export type Interpreter = (
  code: string,
  argument: object,
  limits: Limits & { maxResultBytes?: number },
) => Promise<ScriptOutcome>;

/** `interpreter` is for a language other than JavaScript. */
export type Upstream = {
  inputs: Record<string, unknown>;
  outputs: ReadonlyMap<string, NodeOutput>;
  item?: Sources["item"];
  interpreter?: Interpreter;
};

export type Computed =
  | { type: "computed"; fields: Record<string, unknown>; caveats: string[]; logs: string[] }
  | { type: "error"; code: string; message: string }
  | { type: "aborted" };

/** The operations that only the data Lambda provides, since only it bundles DuckDB and QuickJS. */
export type DataEngine = {
  /** Undefined if the signal cut the call short. */
  useTool(
    workspace: Workspace,
    call: DatasetCall,
    limits: Limits,
  ): Promise<{ text: string; isError: boolean } | undefined>;
  /** Runs a script or a score node. */
  compute(workspace: Workspace, node: string, upstream: Upstream, limits: Limits): Promise<Computed>;
};
