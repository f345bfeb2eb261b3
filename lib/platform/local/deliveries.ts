import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { SQSEvent } from "aws-lambda";
import type { Cancel, Clock } from "../clock.ts";
import type { DelayQueue, Log } from "../platform.ts";
import { eventOf } from "./queue.ts";

export type LocalDeliveries = DelayQueue & {
  /** Drops the delayed messages, and gives those in hand, and a trace's next batches, a moment before it aborts them. */
  close(): Promise<void>;
};

/** Enough for a receiver that is up, and little for a command to wait on one that isn't. */
const GRACE_MS = 3000;

/** A trace's next batch shows that its collector is up, and so begins the grace again, up to this. */
const MAX_CLOSING_MS = 30_000;

/** Hands each message over once, beside any others. One that fails or dies with the process is housekeeping's. */
export function localDeliveries(
  deliver: (event: SQSEvent, cutOff: AbortSignal) => Promise<unknown>,
  log: Log,
  clock: Clock,
): LocalDeliveries {
  const delayed = new Set<Cancel>();
  const inHand = new Set<Promise<unknown>>();
  const cutOff = new AbortController();
  setMaxListeners(0, cutOff.signal);
  let closed = false;
  let cancelGrace: Cancel | undefined;

  function beginGrace(): void {
    cancelGrace?.();
    cancelGrace = clock.after(GRACE_MS, () => cutOff.abort());
  }

  function handOver(body: string): void {
    if (closed) beginGrace();
    const id = randomUUID();
    const handling = deliver(eventOf({ id, body, sentAt: Date.now(), deliveries: 1 }), cutOff.signal)
      .catch((error: unknown) => log.error("A message could not be handled", { messageId: id, error: String(error) }))
      .finally(() => inHand.delete(handling));
    inHand.add(handling);
  }

  return {
    async send(message: object, delaySeconds: number): Promise<void> {
      if (delaySeconds === 0 ? cutOff.signal.aborted : closed) return;
      const body = JSON.stringify(message);
      if (delaySeconds === 0) return handOver(body);
      const cancel = clock.after(delaySeconds * 1000, () => {
        delayed.delete(cancel);
        handOver(body);
      });
      delayed.add(cancel);
    },

    async close(): Promise<void> {
      closed = true;
      for (const cancel of delayed) cancel();
      beginGrace();
      const cancelCutOff = clock.after(MAX_CLOSING_MS, () => cutOff.abort());
      while (inHand.size > 0) await Promise.all(inHand);
      cancelCutOff();
      cancelGrace?.();
      cutOff.abort();
    },
  };
}
