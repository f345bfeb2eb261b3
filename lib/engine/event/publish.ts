import type { Platform } from "../../platform/platform.ts";
import { matchesFilter, webhookFilterSchema } from "../../providers/connection/webhook.ts";
import { getConnectionRecord, listConnectionTypes } from "../../store/connections.ts";
import { changeDeliveryRecord } from "../../store/deliveries.ts";
import { type Event, eventNeedsFormat2 } from "../../store/events.ts";
import { sha256 } from "../../store/hash.ts";
import { formatOf } from "../../store/record.ts";
import { queueNextTry } from "./message.ts";

/** Once this resolves, the events are durably on their way. It may be called again with the same ones. */
export async function publishEvents(platform: Platform, events: readonly Event[]): Promise<void> {
  if (events.length === 0) return;
  for await (const { name, type } of listConnectionTypes(platform)) {
    const record = type === "webhook" ? await getConnectionRecord(platform, name) : undefined;
    if (!record) continue;
    const filter = webhookFilterSchema.parse(JSON.parse(record.settings));
    for (const event of events) if (matchesFilter(filter, event)) await startDelivery(platform, name, event);
  }
  await platform.bus.publish(events);
}

async function startDelivery(platform: Platform, webhook: string, event: Event): Promise<void> {
  const id = `dlv_${sha256(`${event.id} ${webhook}`).slice(0, 32)}`;
  const dueAt = new Date().toISOString();
  const delivery = await changeDeliveryRecord(platform, id, (current) =>
    current
      ? undefined
      : { format: formatOf(eventNeedsFormat2(event.type)), id, state: "pending", webhook, event, tries: 0, dueAt },
  );
  await queueNextTry(platform, delivery);
}
