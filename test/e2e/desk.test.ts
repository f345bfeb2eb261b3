import { expect, test } from "vitest";
import { chain } from "../support/protocols.ts";
import { GUARDED, refundOnce, useRefunds } from "../support/requests.ts";
import { useWorld } from "../support/world.ts";

// One conversation that takes each function through its part of requests and threads, for the AWS lane.

const { api, fake, deployment } = useWorld();
const { openOf, send, refunds } = await useRefunds(api);

/** Too long to be stored in its item. */
const LONG = "Please refund me. ".repeat(2000);

test("of two operators who answer at once one wins, and the next message then sees the whole exchange", async () => {
  fake.respond = (call) => (call.messages.at(-1).text === "Thanks" ? "You're welcome." : refundOnce(call));
  const protocol = await api.publish({
    inputs: { text: "string" },
    ...chain(["a"], { a: { ...GUARDED, prompt: "{{input.text}}", history: true } }),
  });
  const say = (text: string) => api.ok("POST", "/v1/runs", { protocol, thread: "desk", input: { text } });
  const [first, second] = [await say(LONG), await say("Thanks")];
  await api.wait(first.id);
  await deployment().runHousekeeping();

  const [request] = await openOf(first.id);
  const keys = await Promise.all(
    [1, 2].map((n) => api.ok("POST", "/v1/keys", { name: `shift-${n}`, scopes: ["operator"] })),
  );
  const replies = await Promise.all(
    keys.map(({ key }, n) => send(request, { approved: true, arguments: { amount: n + 1 } }, key)),
  );
  const won = replies.findIndex(({ status }) => status === 200);
  expect(replies[1 - won].body).toMatchObject({
    status: 409,
    detail: expect.stringContaining(`Already answered by shift-${won + 1}`),
  });

  expect([(await api.wait(second.id)).output, refunds()]).toEqual(["You're welcome.", [won + 1]]);
  expect(fake.calls.at(-1).messages.map(({ text }) => text)).toEqual([
    LONG,
    expect.stringContaining("Refunded"),
    "Thanks",
  ]);
  await api.ok("DELETE", "/v1/threads/desk");
});

test("housekeeping expires a request, and later deletes it with its run", async () => {
  fake.respond = refundOnce;
  const id = await api.start(chain(["a"], { a: { ...GUARDED, expiresSeconds: 1 } }));
  await api.wait(id);
  await expect.poll(() => openOf(id), { interval: 250 }).toEqual([]);
  await deployment().runHousekeeping();
  expect([(await api.wait(id)).output, refunds()]).toEqual([expect.stringContaining("nobody approved"), []]);

  const left = async () => {
    await deployment().runHousekeeping({ retentionDays: 1e-9 });
    return api.list("/v1/requests");
  };
  await expect.poll(left).toEqual([]);
});
