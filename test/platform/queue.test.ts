import { setTimeout as sleep } from "node:timers/promises";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { afterAll, beforeAll, beforeEach, describe, expect, inject, test } from "vitest";
import { MAX_DELIVERIES } from "../../lib/platform/functions.ts";
import { localQueue } from "../../lib/platform/local/queue.ts";
import type { Queue } from "../../lib/platform/platform.ts";
import { clock, elapse } from "../support/clock.ts";
import { latch } from "../support/latch.ts";

type Handler = (event: SQSEvent) => Promise<SQSBatchResponse>;

const HANDLED = { batchItemFailures: [] };
const SILENT = { info() {}, warn() {}, error() {} };
const refusal = ({ messageId }: SQSRecord) => ({ batchItemFailures: [{ itemIdentifier: messageId }] });

/** The stack's queue under `npm run test:aws`, and otherwise the local one, with `handler` in the place of dispatch. */
async function openQueue(handler: Handler): Promise<Queue & { close(): Promise<void> }> {
  if (!inject("assembly")) return localQueue(handler, SILENT, clock);
  const deployment = await (await import("../aws/lane/deployment.ts")).startAwsDeployment();
  deployment.standInFor("dispatch", handler);
  return { ...deployment.platform.queue, close: deployment.close };
}

describe("Queue", () => {
  let queue: Awaited<ReturnType<typeof openQueue>>;
  let received: SQSRecord[];
  let answer: (record: SQSRecord) => SQSBatchResponse;
  const bodies = () => received.map(({ body }) => JSON.parse(body));

  beforeAll(async () => {
    queue = await openQueue(async ({ Records }) => {
      received.push(...Records);
      return answer(Records[0]);
    });
  });
  beforeEach(() => {
    received = [];
    answer = () => HANDLED;
  });
  afterAll(() => queue?.close());

  test("every message arrives as the JSON body of an SQS record", async () => {
    const messages = Array.from({ length: 12 }, (_, index) => ({ index, text: 'é "🎻" <&>' }));
    await Promise.all(messages.map((message) => queue.send(message)));

    await expect.poll(() => bodies().sort((a, b) => a.index - b.index)).toEqual(messages);
    expect(new Set(received.map(({ messageId }) => messageId)).size).toBe(messages.length);
    expect(received[0]).toMatchObject({ eventSource: "aws:sqs", attributes: { ApproximateReceiveCount: "1" } });
  });

  test.each([
    ["reports it as failed", refusal],
    ["throws", () => JSON.parse("not JSON")],
  ])("a message comes again if the handler %s", async (_, fail) => {
    answer = (record) => (received.length === 1 ? fail(record) : HANDLED);
    await queue.send({ again: true });

    await expect.poll(() => received.map(({ attributes }) => attributes.ApproximateReceiveCount)).toEqual(["1", "2"]);
    expect(received[1].messageId).toBe(received[0].messageId);
  });

  test("a message that always fails is given up, and holds up no other", async () => {
    answer = (record) => (JSON.parse(record.body).poison ? refusal(record) : HANDLED);
    await queue.send({ poison: true });
    await queue.send({ poison: false });

    await expect.poll(() => received.length).toBe(MAX_DELIVERIES + 1);
    await elapse(2500);
    await queue.send({ last: true });
    await expect.poll(bodies).toContainEqual({ last: true });
    expect(bodies().filter(({ poison }) => poison)).toHaveLength(MAX_DELIVERIES);
  });
});

describe("the local queue", () => {
  test("hands over one message at a time, and is busy until the last retry is done", async () => {
    const steps: string[] = [];
    const queue = localQueue(
      async ({ Records: [record] }) => {
        steps.push("in");
        await sleep(5);
        steps.push("out");
        return steps.length === 2 ? refusal(record) : HANDLED;
      },
      SILENT,
      clock,
    );
    await Promise.all([queue.send({}), queue.send({})]);

    await expect.poll(queue.isBusy, { interval: 1 }).toBe(false);
    expect(steps).toEqual(["in", "out", "in", "out", "in", "out"]);
  });

  test("closes once the message in hand is done, and delivers nothing more", async () => {
    const steps: string[] = [];
    const closing = latch();
    const queue = localQueue(
      async ({ Records: [record] }) => {
        steps.push("in");
        await closing.opened;
        await sleep(5);
        steps.push("out");
        return refusal(record);
      },
      SILENT,
      clock,
    );
    await Promise.all([queue.send({}), queue.send({})]);
    await expect.poll(() => steps, { interval: 1 }).toContain("in");
    await Promise.all([queue.close(), closing.open()]);
    await queue.send({});

    expect({ steps, busy: queue.isBusy() }).toEqual({ steps: ["in", "out"], busy: false });
  });
});
