import type { Platform } from "../../platform/platform.ts";
import type { Ask } from "../../store/asks.ts";
import { SMALL_INLINE_BYTES, writeBody } from "../../store/body.ts";
import { isOrphan } from "../../store/park-owner.ts";
import { formatOf } from "../../store/record.ts";
import { changeRequestRecord, createRequestRecord, type RequestRecord, requestEvent } from "../../store/requests.ts";
import type { RunRecord } from "../../store/runs.ts";
import { publishEvents } from "../event/publish.ts";

type Opening = Pick<RequestRecord, "id" | "node" | "turn"> & { ask: Ask; expiresSeconds: number | undefined };

/** Sends these of the request's events, and takes them out of its outbox. */
export async function sendRequestEvents(
  platform: Platform,
  { id, outbox: events }: Pick<RequestRecord, "id" | "outbox">,
): Promise<void> {
  if (events.length === 0) return;
  await publishEvents(platform, events);
  const sent = new Set(events.map((event) => event.id));
  await changeRequestRecord(platform, id, (now) => ({
    ...now,
    outbox: now.outbox.filter((event) => !sent.has(event.id)),
  }));
}

/** Puts a request in the inbox. Harmless to repeat, even once it has been answered. */
export async function openRequest(
  platform: Platform,
  run: RunRecord,
  { ask, expiresSeconds, ...place }: Opening,
): Promise<void> {
  const createdAt = new Date().toISOString();
  const fresh = {
    ...place,
    format: formatOf(true),
    askKind: ask.kind,
    state: "open" as const,
    runId: run.id,
    protocol: run.protocol,
    tags: run.tags,
    ask: await writeBody(platform.blobs, ["run", run.id], ask, SMALL_INLINE_BYTES),
    createdAt,
    expiresAt: expiresSeconds === undefined ? undefined : new Date(Date.now() + expiresSeconds * 1000).toISOString(),
  };
  const stored = await createRequestRecord(platform, { ...fresh, outbox: [requestEvent(fresh, createdAt)] });
  // A deletion that came meanwhile may have missed it. With its outbox still full, housekeeping finds and removes it.
  if (await isOrphan(platform, fresh)) return;
  const outbox = stored?.outbox.filter(({ type }) => type === "request.opened") ?? [];
  // Housekeeping sends what stays in the outbox, so an outage of the bus need not fail the turn.
  await sendRequestEvents(platform, { id: place.id, outbox }).catch((error: unknown) =>
    platform.log.error("A request could not be announced yet", { requestId: place.id, error: String(error) }),
  );
}
