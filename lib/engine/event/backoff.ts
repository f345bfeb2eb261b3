import { inSeconds } from "../../base/time.ts";
import type { OpenDelivery } from "../../store/deliveries.ts";
import type { Failure } from "./post.ts";

const MINUTE = 60;
const HOUR = 60 * MINUTE;

/** Seconds between tries: eight in the first two minutes, and sixteen in just under a day. */
const WAITS = [
  ...[1, 2, 4, 8, 15, 30],
  ...[1, 5, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 4, 8, 8].map((hours) => hours * HOUR),
];

export const MAX_TRIES = WAITS.length + 1;

/** A day longer than the dead-letter queue keeps a message, so that one sent back from there finds its event. */
const GIVEN_UP_KEPT_SECONDS = 15 * 24 * HOUR;

/** A receiver can lengthen a wait to this at most. */
const MAX_RETRY_AFTER_SECONDS = HOUR;

export function afterFailure(delivery: OpenDelivery, { isFinal, retryAfterSeconds = 0 }: Failure): OpenDelivery {
  const wait = isFinal ? undefined : WAITS[delivery.tries - 1];
  if (wait === undefined) return { ...delivery, state: "given_up", dueAt: inSeconds(GIVEN_UP_KEPT_SECONDS) };
  return { ...delivery, dueAt: inSeconds(Math.max(wait, Math.min(retryAfterSeconds, MAX_RETRY_AFTER_SECONDS))) };
}
