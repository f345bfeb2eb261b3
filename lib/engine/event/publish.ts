import type { Platform } from "../../platform/platform.ts";
import { matchesFilter, webhookFilterSchema } from "../../providers/connection/webhook.ts";
import { getConnectionRecord, listConnectionTypes } from "../../store/connections.ts";
import { changeDeliveryRecord } from "../../store/deliveries.ts";
import { type Event, eventNeedsFormat2 } from "../../store/events.ts";
import { sha256 } from "../../store/hash.ts";
import { type Format, formatOf } from "../../store/record.ts";
import type { TraceOrder } from "../../store/traces.ts";
import { queueNextTry } from "./message.ts";

/** Once this resolves, the events and traces are durably on their way. It may be called again with the same ones. */
export async function publishEvents(
  platform: Platform,
  events: readonly Event[],
  traces: readonly TraceOrder[] = [],
): Promise<void> {
  if (events.length === 0 && traces.length === 0) return;
  for await (const { name, type } of listConnectionTypes(platform)) {
    if (type === "otlp") for (const trace of traces) await startTrace(platform, name, trace);
    const record = type === "webhook" && events.length > 0 ? await getConnectionRecord(platform, name) : undefined;
    if (!record) continue;
    const filter = webhookFilterSchema.parse(JSON.parse(record.settings));
    for (const event of events) if (matchesFilter(filter, event)) await startEvent(platform, name, event);
  }
  if (events.length > 0) await platform.bus.publish(events);
}

function startEvent(platform: Platform, webhook: string, event: Event): Promise<void> {
  const format = formatOf(eventNeedsFormat2(event.type));
  return startDelivery(platform, `${event.id} ${webhook}`, { format, webhook, event });
}

function startTrace(platform: Platform, collector: string, trace: TraceOrder): Promise<void> {
  const key = `${trace.runId} ${trace.runCreatedAt} ${trace.stretch.after ?? ""} ${collector}`;
  return startDelivery(platform, key, { format: formatOf(true), collector, trace });
}

type Cargo = { format: Format } & ({ webhook: string; event: Event } | { collector: string; trace: TraceOrder });

async function startDelivery(platform: Platform, key: string, cargo: Cargo): Promise<void> {
  const id = `dlv_${sha256(key).slice(0, 32)}`;
  const dueAt = new Date().toISOString();
  const delivery = await changeDeliveryRecord(platform, id, (current) =>
    current ? undefined : { ...cargo, id, state: "pending", tries: 0, dueAt },
  );
  await queueNextTry(platform, delivery);
}
