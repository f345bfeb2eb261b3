import { AsyncLocalStorage } from "node:async_hooks";
import { expect, test } from "vitest";
import { chain, numbered } from "../support/protocols.ts";
import { undisturbed } from "./trial.ts";
import { aroundEveryCall } from "./writes.ts";

function bytesOf(value: unknown): number {
  return JSON.stringify(value ?? null, (_, inner) => (inner?.type === "Buffer" ? "x".repeat(inner.data.length) : inner))
    .length;
}

/** What the state machine's tasks move, for a chain of 2 KB replies. A client's polling is left out. */
async function traffic(turns: number) {
  const total = { written: 0, read: 0, calls: 0 };
  const inTask = new AsyncLocalStorage();
  const instrument = aroundEveryCall(async ({ isWrite, input }, perform) => {
    const counted = inTask.getStore();
    const result = await perform();
    if (!counted) return result;
    total.calls++;
    if (isWrite) total.written += bytesOf(input);
    else total.read += bytesOf(result?.output ?? result);
    return result;
  });
  const intercept = (invoke) => (task, cursor) => inTask.run(true, invoke, task, cursor);
  const scenario = { protocol: chain(numbered(turns)), respond: () => "x".repeat(2048), width: 1 };
  await undisturbed(scenario, { instrument, intercept });
  return total;
}

test("case 4: ten times the turns write and read about ten times as much, in four calls a turn", async () => {
  const [short, long] = [await traffic(10), await traffic(100)];

  expect(long.written).toBeGreaterThan(100 * 2048);
  // Nothing is overwritten but the run's own item, so what is written bounds what is stored.
  expect(long.written).toBeLessThan(600_000);
  expect(long.written / short.written).toBeLessThan(11);
  expect(long.read / short.read).toBeLessThan(11);
  expect(Math.round((long.calls - short.calls) / 90)).toBe(4);
});
