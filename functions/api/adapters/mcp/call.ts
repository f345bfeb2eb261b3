import { randomUUID } from "node:crypto";
import { NotReadyError } from "../../../../lib/base/not-ready.ts";
import type { RunPlatform } from "../../../../lib/engine/run/kind.ts";
import type { TraceHeaders } from "../../../../lib/engine/trace/context.ts";
import { DISK_FULL, isDiskFull } from "../../../../lib/platform/disk-full.ts";
import type { Caller } from "../../../../lib/service/keys.ts";
import { NewerFormatError } from "../../../../lib/store/record.ts";
import type { Session } from "./session.ts";

/** What one HTTP request to `/mcp` knows. Nothing else is kept, since the next may reach another process. */
export type Call = {
  platform: RunPlatform;
  caller: Caller;
  /** From the headers. A call's `_meta` may name a span in their place. */
  trace: TraceHeaders;
  /** Aborts when the client leaves. */
  left: AbortSignal;
  /** When waiting must end, in epoch milliseconds. */
  until: number;
  /** Whether the client gets a message when it is sent, and not only with the result. */
  canStream: boolean;
  /** Only a client of the 2025 protocols has one. */
  session: Session | undefined;
};

export function isOver({ platform, left, until }: Call): boolean {
  return left.aborted || platform.closing.aborted || Date.now() >= until;
}

/** Logs an unexpected error. Its own words may describe the deployment, so the client gets these in their place. */
export function failureText({ platform }: Call, error: unknown): string {
  if (error instanceof NotReadyError) return error.message;
  const requestId = randomUUID();
  platform.log.error("A request failed", { requestId, path: "/mcp", error: error instanceof Error ? error.stack : "" });
  platform.measure({ InternalErrors: 1 });
  if (isDiskFull(error)) return `${DISK_FULL}.`;
  if (error instanceof NewerFormatError) return error.message;
  return `Consort could not answer. Its log has the cause, under the request id ${requestId}.`;
}
