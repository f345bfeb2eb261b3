import { setImmediate } from "node:timers/promises";
import type { SQSEvent } from "aws-lambda";
import { expect, test, vi } from "vitest";
import { processBatch } from "../../functions/batch.ts";

/** Sends one message for each body, with the body as its id. */
async function send(bodies: string[], handle: (message: unknown) => Promise<unknown>, inParallel = true) {
  const event = { Records: bodies.map((body) => ({ messageId: body, body, attributes: {} })) } as SQSEvent;
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const { batchItemFailures } = await processBatch(event, log, { handle, inParallel, failure: "It failed" });
  return { failed: batchItemFailures.map(({ itemIdentifier }) => itemIdentifier).sort(), logged: log.error.mock.calls };
}

test.each([true, false])("only the messages that fail go back to the queue (in parallel: %s)", async (inParallel) => {
  async function handle(message: unknown) {
    if (message === 1) throw new Error("No table");
    return message === 2 ? false : undefined;
  }
  const { failed, logged } = await send(["1", "2", "3", "not JSON"], handle, inParallel);

  expect(failed).toEqual(["1", "2", "not JSON"]);
  expect(logged).toHaveLength(2);
  expect(logged).toContainEqual(["It failed", { messageId: "1", error: expect.stringContaining("No table") }]);
});

test("a batch in which every message fails is reported like any other", async () => {
  expect((await send(["1", "2"], async () => false)).failed).toEqual(["1", "2"]);
});

test.each([
  [false, ["start 1", "end 1", "start 2", "end 2"]],
  [true, ["start 1", "start 2", "end 1", "end 2"]],
])("messages overlap only if asked to (in parallel: %s)", async (inParallel, expected) => {
  const seen: string[] = [];
  async function handle(message: unknown) {
    seen.push(`start ${message}`);
    await setImmediate();
    seen.push(`end ${message}`);
  }
  await send(["1", "2"], handle, inParallel);
  expect(seen).toEqual(expected);
});

test("batches that one process handles at once each report their own failures", async () => {
  const failOdd = (message: unknown) => setImmediate(Number(message) % 2 === 0);
  const replies = await Promise.all([send(["1", "2"], failOdd), send(["3", "4"], failOdd), send(["6"], failOdd)]);
  expect(replies.map(({ failed }) => failed)).toEqual([["1"], ["3"], []]);
});
