import { expect, test } from "vitest";
import type { Definition, State } from "./deployed.ts";
import { worstHistory } from "./history.ts";

function loop(work: Partial<State> = {}, rest: Partial<State> = {}): Definition {
  return {
    StartAt: "Work",
    States: {
      Work: { Type: "Task", Next: "Route", ...work },
      Route: { Type: "Choice", Choices: [{ Next: "Work" }, { Next: "Rest" }], Default: "End" },
      Rest: { Type: "Wait", Next: "Work", ...rest },
      End: { Type: "Task" },
    },
  };
}

test("the bound follows the dearest path: a task and a choice for each step, and a wait between steps", () => {
  expect(worstHistory(loop(), 10)).toBe(2 + 10 * (5 + 2) + 9 * 2 + 5);
});

test("the bound counts every attempt of every retrier", () => {
  const retrying = loop({ Retry: [{ MaxAttempts: 6 }, {}] });
  expect(worstHistory(retrying, 10) - worstHistory(loop(), 10)).toBe(10 * (6 + 3) * 3);
});

test.each([
  ["a catcher that goes back to its task", loop({ Catch: [{ Next: "Rest" }] })],
  ["a wait that goes back to its choice", loop({}, { Next: "Route" })],
  ["a loop without a choice", loop({ Next: "Rest" })],
])("%s has no bound", (_name, definition) => {
  expect(worstHistory(definition, 10)).toBe(Number.POSITIVE_INFINITY);
});

test("a kind of state that is not modelled is refused, not counted as nothing", () => {
  expect(() => worstHistory(loop({ Type: "Parallel" }), 10)).toThrow("Parallel state is not modelled");
});
