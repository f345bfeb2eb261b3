import { createHash, randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { SQSBatchResponse, SQSEvent } from "aws-lambda";
import type { Cancel, Clock } from "../clock.ts";
import { MAX_DELIVERIES } from "../functions.ts";
import type { Log, Queue } from "../platform.ts";

export type LocalQueue = Queue & {
  /** Whether a message is waiting, being handled or due to be tried again. */
  isBusy(): boolean;
  /** Waits for the message in hand, and drops the rest. */
  close(): Promise<void>;
};

type Message = { id: string; body: string; sentAt: number; deliveries: number };

/** Four waits, of 0.1, 0.2, 0.4 and 0.8 s. */
const FIRST_BACKOFF_MS = 100;

export function eventOf({ id, body, sentAt, deliveries }: Message): SQSEvent {
  return {
    Records: [
      {
        messageId: id,
        receiptHandle: id,
        body,
        md5OfBody: createHash("md5").update(body).digest("hex"),
        attributes: {
          ApproximateReceiveCount: String(deliveries),
          ApproximateFirstReceiveTimestamp: String(sentAt),
          SentTimestamp: String(sentAt),
          SenderId: "local",
        },
        messageAttributes: {},
        eventSource: "aws:sqs",
        eventSourceARN: "local",
        awsRegion: "local",
      },
    ],
  };
}

/** Delivers one message at a time. Messages die with the process; housekeeping sends one for each unfinished sweep. */
export function localQueue(
  deliver: (event: SQSEvent) => Promise<SQSBatchResponse>,
  log: Log,
  clock: Clock,
): LocalQueue {
  const waiting: Message[] = [];
  const retries = new Set<Cancel>();
  let draining: Promise<void> | undefined;
  let closed = false;

  async function isHandled(message: Message): Promise<boolean> {
    try {
      return (await deliver(eventOf(message))).batchItemFailures.length === 0;
    } catch (error) {
      if (!closed) log.error("A message could not be handled", { messageId: message.id, error: String(error) });
      return false;
    }
  }

  function retry(message: Message): void {
    if (message.deliveries >= MAX_DELIVERIES) {
      log.error("A message kept failing, and was dropped", { messageId: message.id });
      return;
    }
    const cancel = clock.after(FIRST_BACKOFF_MS * 2 ** (message.deliveries - 1), () => {
      retries.delete(cancel);
      enqueue(message);
    });
    retries.add(cancel);
  }

  async function drain(): Promise<void> {
    for (;;) {
      // A handler that sends itself messages would otherwise keep timers and sockets from their turn.
      await nextTurn();
      const message = waiting.shift();
      if (!message) break;
      message.deliveries++;
      if (!(await isHandled(message)) && !closed) retry(message);
    }
    draining = undefined;
  }

  function enqueue(message: Message): void {
    if (closed) return;
    waiting.push(message);
    draining ??= drain();
  }

  return {
    async send(message: object): Promise<void> {
      enqueue({ id: randomUUID(), body: JSON.stringify(message), sentAt: Date.now(), deliveries: 0 });
    },

    isBusy: (): boolean => draining !== undefined || retries.size > 0,

    async close(): Promise<void> {
      closed = true;
      waiting.length = 0;
      for (const cancel of retries) cancel();
      retries.clear();
      await draining;
    },
  };
}
