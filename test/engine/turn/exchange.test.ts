import { expect, test } from "vitest";
import { workedMs } from "../../../lib/engine/turn/exchange.ts";

const reply = (durationMs: number) => ({ type: "reply", durationMs });
const intent = (index: number) => ({ type: "tool_intent", index });
const result = (index: number, durationMs: number) => ({ type: "tool_result", index, durationMs });

test("tools that ran side by side count once, and batches and dataset calls add up", () => {
  const firstBatch = [intent(0), intent(1), result(1, 20), result(0, 50)];
  const secondBatch = [intent(2), intent(3), result(2, 300), result(3, 100)];
  const oneByOne = [result(4, 1000), result(5, 2000)];
  expect(workedMs([reply(4), ...firstBatch, ...secondBatch, ...oneByOne, reply(3), result(0, 10_000)])).toBe(13_357);
});
