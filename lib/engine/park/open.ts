import type { Platform } from "../../platform/platform.ts";
import type { Event } from "../../store/events.ts";
import { isOrphan, parkEvent } from "../../store/park-owner.ts";
import { changeParkRecord, createParkRecord, type NewPark, type ParkRecord } from "../../store/parks.ts";
import { FORMAT } from "../../store/record.ts";
import { publishEvents } from "../event/publish.ts";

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
