import { tooLarge } from "./stand-ins.ts";

export type ToolRequest = {
  tool: string;
  arguments: Record<string, unknown>;
  idempotencyKey: string;
  runId: string;
  node: string;
  /** The tool is read-only or idempotent. */
  repeatable?: boolean;
};

export type ToolResult = { type: "result"; text: string; isError: boolean };

export type ToolOutcome = ToolResult | { type: "aborted" };

const MAX_RESULT_MB = 5;

export function resultOf(text: string, isError: boolean): ToolResult {
  return Buffer.byteLength(text) > MAX_RESULT_MB * 1024 * 1024 ? oversized() : { type: "result", text, isError };
}

export function errorResult(text: string): ToolResult {
  return resultOf(text, true);
}

export function oversized(): ToolResult {
  return { type: "result", text: tooLarge(MAX_RESULT_MB), isError: true };
}
