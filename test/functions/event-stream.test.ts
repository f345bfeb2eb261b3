import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { eventStream } from "../../functions/api/sse.ts";

test("cancelling a stream waits for the read that is under way, which a returning Lambda would freeze", async () => {
  const steps: string[] = [];
  let finishRead: () => void;
  async function* frames() {
    await new Promise<void>((resolve) => (finishRead = resolve));
    steps.push("read");
    yield "data: late\n\n";
  }
  const { body } = eventStream({ canStream: true }, frames());
  await expect.poll(() => finishRead).toBeDefined();

  const cancelled = body.cancel().then(() => steps.push("cancelled"));
  await setImmediate();
  finishRead();
  await cancelled;

  expect(steps).toEqual(["read", "cancelled"]);
});
