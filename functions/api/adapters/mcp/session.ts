import { randomBytes } from "node:crypto";
import { isObject } from "../../../../lib/base/json.ts";
import { tryCancelRun } from "../../../../lib/engine/run/control.ts";
import type { RunPlatform } from "../../../../lib/engine/run/kind.ts";
import { isActive } from "../../../../lib/engine/turn/watch.ts";
import { sha256 } from "../../../../lib/store/hash.ts";
import type { Actor } from "../../../../lib/store/record.ts";
import { listRunRecords, type RunRecord } from "../../../../lib/store/runs.ts";

// The 2025 protocols expect a server to remember its client. Here the session's id is all the memory: it says whether
// the client shows forms, and tells its calls from another client's. It is stored nowhere, and grants nothing.

export const SESSION_HEADER = "mcp-session-id";
export const CALL_TAG = "mcp-call";

export type Session = { id: string; showsForms: boolean };

/** A client that declares `elicitation` with no mode means forms. */
export function showsForms(capabilities: unknown): boolean {
  const modes = isObject(capabilities) ? capabilities.elicitation : undefined;
  return isObject(modes) && (modes.form !== undefined || modes.url === undefined);
}

export function newSessionId(capabilities: unknown): string {
  return `${showsForms(capabilities) ? "forms" : "plain"}-${randomBytes(16).toString("hex")}`;
}

export function sessionOf(headers: Headers): Session | undefined {
  const id = headers.get(SESSION_HEADER) ?? "";
  return /^(forms|plain)-[0-9a-f]{32}$/.test(id) ? { id, showsForms: id.startsWith("forms") } : undefined;
}

/** The value of the tag by which a cancellation finds the run that a call started. */
export function callTag(actor: Actor, session: Session, callId: string | number): string {
  return sha256(JSON.stringify([actor.id, session.id, callId])).slice(0, 24);
}

/** A late notice must not cancel a run whose id the client has been given, so only one whose call may be open is. */
export async function cancelCall(
  platform: RunPlatform,
  actor: Actor,
  tag: string,
  call: { waitSeconds: number; staysOpenAtPause: boolean },
): Promise<void> {
  const mayBeOpen = (run: RunRecord): boolean =>
    Date.now() < Date.parse(run.createdAt) + call.waitSeconds * 1000 && (isActive(run) || call.staysOpenAtPause);
  for await (const { id } of listRunRecords(platform, {
    tags: [`${CALL_TAG}:${tag}`],
    areTagsNew: true,
    pageSize: 1,
  })) {
    await tryCancelRun(platform, id, actor, mayBeOpen);
    // A client that has used the call's id before means the newest.
    return;
  }
}
