import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { turnHandler } from "../../functions/turn.ts";
import { lambdaContext } from "../../lib/hosts/local/context.ts";
import { chain } from "../support/protocols.ts";
import { trialOf } from "./trial.ts";

/** An agent that calls `pay`, which is not safe to repeat, in each of `rounds` replies. */
function paying(rounds: number, run: () => string | Promise<string>) {
  return {
    protocol: chain(["a"], { a: { tools: ["box/pay"] } }),
    tools: { pay: { run } },
    respond: ({ toolResults }) =>
      toolResults.length < rounds
        ? { toolCalls: [{ name: "pay", arguments: {} }] }
        : toolResults.map(({ text }) => text).join(),
    width: 1,
  };
}

test("a turn that is short of time hands over before each call, and carries on without repeating one", async () => {
  const outcomes = [];
  const intercept = (invoke) => async (task, cursor) => {
    if (task !== "turn") return invoke(task, cursor);
    const hurried = { ...lambdaContext("turn"), getRemainingTimeInMillis: () => 60_000 };
    const next = await turnHandler(trial.deployment().backend.platform, "turn")(cursor, hurried);
    outcomes.push(next.outcome);
    return next;
  };
  const trial = await trialOf(
    paying(2, () => "paid"),
    { intercept },
  );

  expect((await trial.api.wait(await trial.submit())).output).toBe("paid,paid");
  // The listing, then a call and its tool twice, then the answer.
  expect(outcomes).toEqual(["work", "work", "work", "work", "work", "done"]);
  expect([trial.fake.calls.length, trial.mcp.calls.length]).toEqual([3, 2]);
});

test("a turn delivered twice makes an unrepeatable call once, and waits for it even beyond a lease's length", async () => {
  const intercept = (invoke) => (task, cursor) => Promise.race([invoke(task, cursor), invoke(task, cursor)]);
  const trial = await trialOf(
    paying(1, () => sleep(12_000, "paid")),
    { intercept },
  );

  expect((await trial.api.wait(await trial.submit())).output).toBe("paid");
  expect(trial.mcp.calls).toHaveLength(1);
});
