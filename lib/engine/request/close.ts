import type { Platform, Storage } from "../../platform/platform.ts";
import { changeRequestRecord, listRequestsOfRun, type RequestRecord, requestEvent } from "../../store/requests.ts";
import type { RunRecord } from "../../store/runs.ts";
import { sendRequestEvents } from "./open.ts";

type Closing = Pick<RequestRecord, "state" | "answer" | "answeredBy" | "answerKeyHash">;

export function isOverdue({ state, expiresAt }: RequestRecord): boolean {
  return state === "open" && expiresAt !== undefined && Date.parse(expiresAt) <= Date.now();
}

/** Whether a run has ended for good. A failed one may be resumed, and its requests stay open. */
export function isPastAnswers({ status }: RunRecord): boolean {
  return !["pending", "running", "paused", "failed"].includes(status);
}

/** Returns the request as it then stands. One that is closed stays as it is, and one that is overdue can only expire. */
export function closeRequest(storage: Storage, id: string, closing: Closing): Promise<RequestRecord | undefined> {
  return changeRequestRecord(storage, id, (now) => {
    if (now.state !== "open") return undefined;
    const closedAt = new Date().toISOString();
    const closed = { ...now, ...(isOverdue(now) ? { state: "expired" as const } : closing), closedAt };
    return { ...closed, outbox: [...now.outbox, requestEvent(closed, closedAt)] };
  });
}

export async function withdrawRequests(platform: Platform, runId: string): Promise<void> {
  for (const { id, state } of await listRequestsOfRun(platform, runId)) {
    const closed = state === "open" ? await closeRequest(platform, id, { state: "withdrawn" }) : undefined;
    if (closed) await sendRequestEvents(platform, closed);
  }
}
