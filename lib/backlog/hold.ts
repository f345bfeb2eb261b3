import { Refusal } from "../base/refusal.ts";
import { isActive } from "../engine/turn/watch.ts";
import type { Storage } from "../platform/platform.ts";
import { type BacklogRecord, changeBacklogRecord } from "../store/backlogs.ts";
import { getRunRecord } from "../store/runs.ts";
import { found } from "./record.ts";

/** One run at a time. A hold is never given back: it lapses when its run ends, which no crash can get in the way of. */
export async function refuseIfHeld(storage: Storage, { name, holder }: BacklogRecord): Promise<void> {
  const run = holder && (await getRunRecord(storage, holder.runId));
  if (!run || !(isActive(run) || run.status === "paused")) return;
  const remedy = run.status === "paused" ? "resume or cancel it" : "wait for it, or cancel it";
  throw new Refusal("conflict", `${run.id} of the backlog ${name} is still ${run.status}; ${remedy}`);
}

/** The story in hand passes to the new holder, which completes a commit that was left half done. */
export async function holdBacklog(storage: Storage, name: string, runId: string): Promise<BacklogRecord> {
  const take = async (now: BacklogRecord | undefined): Promise<BacklogRecord | undefined> => {
    const head = found(name, now);
    if (head.holder?.runId === runId) return undefined;
    await refuseIfHeld(storage, head);
    return { ...head, holder: { ...head.holder, runId } };
  };
  return found(name, await changeBacklogRecord(storage, name, take));
}
