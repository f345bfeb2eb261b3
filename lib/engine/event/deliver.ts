import { inSeconds } from "../../base/time.ts";
import type { Platform } from "../../platform/platform.ts";
import { resolveConnection } from "../../providers/connection/registry.ts";
import { getConnectionRecord } from "../../store/connections.ts";
import { changeDeliveryRecord, type OpenDelivery } from "../../store/deliveries.ts";
import { FORMAT } from "../../store/record.ts";
import { afterFailure } from "./backoff.ts";
import { type DeliveryMessage, queueNextTry } from "./message.ts";
import { POST_TIMEOUT_SECONDS, postEvent } from "./post.ts";

/** After this, a try that has reported nothing is taken to have died. */
const TRY_SECONDS = POST_TIMEOUT_SECONDS + 5;

const CLOSED_KEPT_SECONDS = 24 * 60 * 60;

/** Makes one try. False if it failed and no other will follow, so that the message is a dead letter. */
export async function deliver(platform: Platform, message: DeliveryMessage): Promise<boolean> {
  const delivery = await claim(platform, message);
  if (!delivery) return true;
  const { id, webhook, event, tries } = delivery;

  const failure = await send(platform, delivery);
  if (failure === undefined) {
    const dueAt = inSeconds(CLOSED_KEPT_SECONDS);
    await changeDeliveryRecord(platform, id, () => ({ format: FORMAT, id, state: "closed", dueAt }));
    return true;
  }

  const next = await changeDeliveryRecord(platform, id, (current) =>
    current?.state !== "closed" && current?.tries === tries ? afterFailure(delivery) : undefined,
  );
  const fields = { webhook, eventId: event.id, type: event.type, tries, failure };
  if (next?.state === "given_up") {
    platform.log.error("A webhook failed, and its event was given up", fields);
    return false;
  }
  platform.log.warn("A webhook failed, and will be tried again", fields);
  await queueNextTry(platform, next);
  return true;
}

/** Of two messages for the same try, one wins. Any message may try one that was given up: that is a redrive. */
async function claim(platform: Platform, { deliveryId, dueAt }: DeliveryMessage): Promise<OpenDelivery | undefined> {
  let claimed: OpenDelivery | undefined;
  await changeDeliveryRecord(platform, deliveryId, (current) => {
    claimed = undefined;
    if (current?.state === "given_up") claimed = { ...current, tries: current.tries + 1 };
    if (current?.state === "pending" && current.dueAt === dueAt) {
      claimed = { ...current, tries: current.tries + 1, dueAt: inSeconds(TRY_SECONDS) };
    }
    return claimed;
  });
  return claimed;
}

/** Uses the webhook's current settings, so that correcting them fixes pending deliveries. A deleted one gets nothing. */
async function send(platform: Platform, { webhook, event }: OpenDelivery): Promise<string | undefined> {
  if ((await getConnectionRecord(platform, webhook))?.type !== "webhook") return undefined;
  const connection = await resolveConnection(platform, webhook);
  if (typeof connection === "string") return connection;
  if (connection.type !== "webhook" || !connection.baseUrl || !connection.secret) return "It is no longer a webhook";
  const { baseUrl: url, secret, headers } = connection;
  return postEvent({ url, secret, headers }, event, platform.closing);
}
