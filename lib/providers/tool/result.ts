import { tooLarge } from "./wording.ts";

export type ToolRequest = {
  tool: string;
  arguments: Record<string, unknown>;
  idempotencyKey: string;
  runId: string;
  node: string;
  /** `traceparent` and `tracestate`, if the run has them. */
  trace?: Record<string, string>;
  /** The tool is read-only or idempotent. */
  repeatable?: boolean;
};

export type ToolResult = {
  type: "result";
  text: string;
  isError: boolean;
  /** In the order of their marks in `text`, and not yet checked. */
  images?: Uint8Array[];
  /** The server was down or throttling, and the call is safe to make again. */
  isOutage?: true;
};

export type ToolOutcome = ToolResult | { type: "aborted" };

const MAX_RESULT_MB = 5;

export function resultOf(text: string, isError: boolean): ToolResult {
  return Buffer.byteLength(text) > MAX_RESULT_MB * 1024 * 1024 ? oversized() : { type: "result", text, isError };
}

export function errorResult(text: string, isOutage = false): ToolResult {
  return { ...resultOf(text, true), ...(isOutage && { isOutage }) };
}

export function oversized(): ToolResult {
  return { type: "result", text: tooLarge(MAX_RESULT_MB), isError: true };
}
