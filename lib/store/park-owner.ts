import type { Storage } from "../platform/platform.ts";
import { getBacklogRecord } from "./backlogs.ts";
import { type Event, eventId } from "./events.ts";
import type { NewPark, ParkState } from "./parks.ts";
import { getRunRecord } from "./runs.ts";

// A park belongs to a backlog's story, or else to a run's node. These are the two places where that matters.

export function parkEvent(park: NewPark, state: ParkState, timestamp: string): Event {
  const { id, runId, protocol, node, backlog, story, tags } = park;
  return {
    id: eventId(id, state),
    type: state === "open" ? "park.opened" : "park.confirmed",
    timestamp,
    data: { parkId: id, status: state, runId, protocol, node, backlog, story, tags: Object.fromEntries(tags) },
  };
}

/** Whether what the park belongs to has been deleted: its backlog, or else its run. */
export async function isOrphan(
  storage: Storage,
  { backlog, runId = "" }: Pick<NewPark, "backlog" | "runId">,
): Promise<boolean> {
  if (backlog !== undefined) {
    const record = await getBacklogRecord(storage, backlog);
    return !record || record.deletedAt !== undefined;
  }
  const run = await getRunRecord(storage, runId);
  return !run || run.deleting === true;
}
