import type { Platform } from "../../platform/platform.ts";
import { reconcileEach } from "../../platform/reconcile.ts";
import { deleteDeliveryRecord, getDeliveryRecord, listDeliveriesDueBy } from "../../store/deliveries.ts";
import { HORIZON_MS, queueNextTry } from "./message.ts";

/** Queues the tries that fall due before the next pass, lost ones included, and forgets old deliveries. */
export function reconcileDeliveries(platform: Platform, hasTime: () => boolean): Promise<void> {
  const due = listDeliveriesDueBy(platform, Date.now() + HORIZON_MS);
  return reconcileEach(platform, "delivery", due, hasTime, ({ id }) => reconcileDelivery(platform, id));
}

async function reconcileDelivery(platform: Platform, id: string): Promise<void> {
  const delivery = await getDeliveryRecord(platform, id);
  if (delivery?.state === "pending") await queueNextTry(platform, delivery);
  else if (delivery && Date.parse(delivery.dueAt) <= Date.now()) await deleteDeliveryRecord(platform, id);
}
