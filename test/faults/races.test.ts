import { expect, test } from "vitest";
import { statusesOf } from "../support/api.ts";
import { latch } from "../support/latch.ts";
import { chain } from "../support/protocols.ts";
import { trialOf } from "./trial.ts";
import { aroundEveryCall } from "./writes.ts";

const scenario = { protocol: chain(["a", "b"]), respond: () => "ok", width: 1 };

const ended = (trial, id: string) =>
  expect.poll(() => trial.deployment().platform.workflows.status("chain", `${id}-1`)).toBe("ended");

/** Delivers the first task twice, the second time once the first is waiting on the model. */
async function redelivered(first: (secondDone: Promise<void>) => Promise<unknown>, second: () => Promise<unknown>) {
  const [waiting, secondDone, firstDone] = [latch(), latch(), latch()];
  const intercept = (invoke) => async (task, cursor) => {
    if (cursor.steps > 0) return invoke(task, cursor);
    invoke(task, cursor).then(firstDone.open);
    await waiting.opened;
    const result = await invoke(task, cursor);
    secondDone.open();
    await firstDone.opened;
    return result;
  };
  const trial = await trialOf(scenario, { intercept });
  trial.fake.respond = () => {
    waiting.open();
    return [() => first(secondDone.opened), second][trial.fake.calls.length - 1]?.() ?? "ok";
  };
  return { ...trial, run: await trial.api.wait(await trial.submit()) };
}

test("case 2: a turn delivered twice, the first still running, keeps one history, and the late writer loses", async () => {
  const { api, fake, run } = await redelivered(
    (secondDone) => secondDone.then(() => "late"),
    async () => "early",
  );

  expect(await api.steps(run.id, "a")).toMatchObject([{ text: "early" }]);
  expect(fake.calls[2].prompt).toContain("early");
  expect(run).toMatchObject({ status: "completed", usage: { modelCalls: 2 } });
});

test("a reply that loses its place to another delivery's fault is kept, and not paid for again", async () => {
  const { api, fake, run } = await redelivered(
    (secondDone) => secondDone.then(() => "paid for"),
    async () => ({ error: { status: 429, retryAfter: 1 } }),
  );

  expect(await api.steps(run.id, "a")).toMatchObject([{ type: "model_fault" }, { text: "paid for" }]);
  expect(fake.calls.map((call) => call.system)).toEqual(["a", "a", "b"]);
});

test("a reply that lands after a cancel is kept and billed, and changes no status", async () => {
  const trial = await trialOf(scenario);
  const submitted = trial.submit();
  trial.fake.respond = async () => (await trial.api.cancel(await submitted)) && "late";
  const id = await submitted;
  await ended(trial, id);

  const run = await trial.api.get(`/v1/runs/${id}`);
  expect(run).toMatchObject({ status: "cancelled", usage: { modelCalls: 1 } });
  expect(statusesOf(run)).toEqual({ a: "cancelled", b: "skipped" });
  expect(await trial.api.steps(id, "a")).toMatchObject([{ text: "late" }]);
  expect(trial.fake.calls).toHaveLength(1);
});

test("a reply that lands after its run was deleted leaves nothing behind", async () => {
  const trial = await trialOf(scenario);
  const submitted = trial.submit();
  trial.fake.respond = async () => {
    await trial.api.cancel(await submitted);
    await trial.api.ok("DELETE", `/v1/runs/${await submitted}`);
    return "x".repeat(50_000);
  };
  await ended(trial, await submitted);

  expect(await trial.deployment().platform.table.first({ partition: `run#${await submitted}` })).toBeUndefined();
  expect((await trial.deployment().objects("runs")).size).toBe(0);
});

test.each([
  ["cancelled", "completed"],
  ["completed", "cancelled"],
])("when cancel and finish have both read a running run and %s is written first, it stands", async (winner, loser) => {
  const [bothRead, written, finishing] = [latch(), latch(), latch()];
  const arrived = new Set();
  const instrument = aroundEveryCall(async ({ input }, perform) => {
    const status = input.Item?.sk === "run" && input.Item.status;
    if (status !== winner && status !== loser) return perform();
    if (status === "completed") finishing.open();
    if (arrived.add(status).size === 2) bothRead.open();
    await (status === winner ? bothRead.opened : written.opened);
    return perform().finally(written.open);
  });
  const trial = await trialOf(scenario, { instrument });
  const id = await trial.submit();
  await finishing.opened;

  expect((await trial.api.cancel(id)).status).toBe(winner);
  await ended(trial, id);
  expect(await trial.api.get(`/v1/runs/${id}`)).toMatchObject({
    status: winner,
    output: winner === "completed" ? "ok" : null,
  });
});
