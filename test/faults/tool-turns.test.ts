import { expect, test } from "vitest";
import { turnHandler } from "../../functions/turn.ts";
import { lambdaContext } from "../../lib/hosts/local/context.ts";
import { leaseRenewedAt } from "../../lib/store/leases.ts";
import { clock, elapse } from "../support/clock.ts";
import { latch } from "../support/latch.ts";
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
  const paid = latch();
  let waits = 0;
  const intercept = (invoke) => async (task, cursor) => {
    const next = await Promise.race([invoke(task, cursor), invoke(task, cursor)]);
    waits++;
    return next;
  };
  const trial = await trialOf(
    paying(1, () => paid.opened.then(() => "paid")),
    { intercept, clock },
  );
  const id = await trial.submit();
  await expect.poll(() => trial.mcp.calls).toHaveLength(1);

  // Twelve seconds in all, while a lease lasts ten and is renewed every three.
  for (let beats = 0; beats < 4; beats++) {
    const before = Date.now();
    await elapse(3000);
    await expect.poll(() => leaseRenewedAt(trial.deployment().platform, id, "a")).toBeGreaterThan(before + 2000);
  }
  // The second of these began after that time, and so has seen a claim that is older than a lease.
  for (const target of [waits + 1, waits + 2]) {
    await expect.poll(() => elapse(100).then(() => waits)).toBeGreaterThanOrEqual(target);
  }
  paid.open();

  expect((await trial.api.wait(id)).output).toBe("paid");
  expect(trial.mcp.calls).toHaveLength(1);
});
