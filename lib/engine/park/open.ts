import type { Platform, Storage } from "../../platform/platform.ts";
import { getBacklogRecord } from "../../store/backlogs.ts";
import { type Event, eventId } from "../../store/events.ts";
import {
  changeParkRecord,
  createParkRecord,
  type NewPark,
  type ParkRecord,
  type ParkState,
} from "../../store/parks.ts";
import { FORMAT } from "../../store/record.ts";
import { getRunRecord } from "../../store/runs.ts";
import { publishEvents } from "../event/publish.ts";

export function parkEvent(park: NewPark, state: ParkState, timestamp: string): Event {
  const { id, runId, protocol, node, backlog, story, tags } = park;
  return {
    id: eventId(id, state),
    type: state === "open" ? "park.opened" : "park.confirmed",
    timestamp,
    data: { parkId: id, status: state, runId, protocol, node, backlog, story, tags: Object.fromEntries(tags) },
  };
}

/** Sends these of the park's events, and takes them out of its outbox. */
export async function sendParkEvents(platform: Platform, park: ParkRecord, events: Event[]): Promise<void> {
  if (events.length === 0) return;
  if (!park.silent) await publishEvents(platform, events);
  const sent = new Set(events.map(({ id }) => id));
  await changeParkRecord(platform, park.id, (now) => ({
    ...now,
    outbox: now.outbox.filter(({ id }) => !sent.has(id)),
  }));
}

/** Whether what the park belongs to has been deleted: its backlog, or else its run. */
export async function isOrphan(storage: Storage, { backlog, runId = "" }: NewPark): Promise<boolean> {
  if (backlog !== undefined) {
    const head = await getBacklogRecord(storage, backlog);
    return !head || head.deletedAt !== undefined;
  }
  const run = await getRunRecord(storage, runId);
  return !run || run.deleting === true;
}

/** Puts a park in the inbox. Harmless to repeat, even once it has been confirmed. */
export async function openPark(platform: Platform, fresh: NewPark): Promise<void> {
  const createdAt = new Date().toISOString();
  const park = await createParkRecord(platform, {
    ...fresh,
    format: FORMAT,
    state: "open",
    acknowledgements: [],
    createdAt,
    outbox: [parkEvent(fresh, "open", createdAt)],
  });
  // A deletion that came meanwhile may have missed it. With its outbox still full, housekeeping finds and removes it.
  if (!park || (await isOrphan(platform, park))) return;
  const events = park.outbox.filter(({ type }) => type === "park.opened");
  // Housekeeping sends what stays in the outbox, so an outage of the bus need not fail the work that parked.
  await sendParkEvents(platform, park, events).catch((error: unknown) =>
    platform.log.error("A park could not be announced yet", { parkId: park.id, error: String(error) }),
  );
}
