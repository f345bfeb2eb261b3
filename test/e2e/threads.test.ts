import { expect, test } from "vitest";
import { calling, finish } from "../support/backlogs.ts";
import { latch } from "../support/latch.ts";
import { CRITIC, chain, numbered, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, stored } = useWorld();

const textsOf = ({ messages }) => messages.map(({ role, text }) => `${role}: ${text}`);
const latest = ({ messages }) => messages.at(-1).text;

async function threadOf(thread: string, keys: object = {}) {
  fake.respond = (call) => (call.system === "critic" ? verdict(true) : `re ${latest(call)}`);
  const protocol = await api.publish({
    inputs: { text: "string" },
    ...chain(["a"], { a: { prompt: "{{input.text}}", history: true, ...keys } }),
  });
  const send = async (text: string) => (await api.ok("POST", "/v1/runs", { protocol, thread, input: { text } })).id;
  return {
    protocol,
    send,
    say: async (text: string) => api.wait(await send(text)),
    read: () => api.get(`/v1/threads/${thread}`),
  };
}

test("messages sent at once run one at a time, each seeing all before it as real messages", async () => {
  const { send, read } = await threadOf("busy");
  const runs = await Promise.all(numbered(5).map((text) => send(text).then(api.wait)));
  const { items, queue } = await read();
  expect([runs.map(({ thread }) => thread.history).sort(), queue]).toEqual([[0, 1, 2, 3, 4], []]);
  const said = items.flatMap(({ message, answer }) => [`user: ${message}`, `assistant: ${answer}`]);
  expect(fake.calls.map(textsOf)).toEqual([1, 3, 5, 7, 9].map((count) => said.slice(0, count)));
});

test("the preview shows what is sent, last limits it, and a critic gets none", async () => {
  const { protocol, say } = await threadOf("brief", { history: { last: 1 }, critic: CRITIC });
  await say("one");
  await say("two");
  const shown = await api.ok("POST", `/v1/protocols/${protocol}/preview`, {
    node: "a",
    thread: "brief",
    input: { text: "three" },
  });
  await say("three");
  expect(textsOf(fake.calls.at(-2))).toEqual(["user: two", "assistant: re two", "user: three"]);
  expect([textsOf({ messages: shown.history }), fake.calls.at(-1).messages.length]).toEqual([
    ["user: two", "assistant: re two"],
    1,
  ]);
});

test("failed and cancelled runs add nothing, and a resumed one keeps its history and joins the end", async () => {
  const { send, say, read } = await threadOf("rough");
  const [usual, held] = [fake.respond, latch()];
  fake.respond = (call) =>
    latest(call) === "bad" ? { error: { status: 400, message: "No" } } : held.opened.then(() => usual(call));
  const failed = await say("bad");
  const ids = [await send("one"), await send("dropped"), await send("two")];
  expect(await api.get(`/v1/runs/${ids[1]}`)).toMatchObject({ status: "pending", thread: { queued: true } });
  expect((await api.send("DELETE", "/v1/threads/rough")).status).toBe(409);
  await api.cancel(ids[1]);
  fake.respond = usual;
  const resumed = api.resume(failed.id);
  held.open();
  await resumed;
  expect((await read()).items.map(({ message }) => message)).toEqual(["one", "two", "bad"]);
  expect(textsOf(fake.calls.at(-1))).toEqual(["user: bad"]);
});

test("the reply to a start or a resume says that the run is queued only if another is ahead of it", async () => {
  const { protocol, say } = await threadOf("idle");
  const held = latch();
  fake.respond = () => ({ error: { status: 400, message: "No" } });
  const failed = await say("bad");
  fake.respond = () => held.opened.then(() => "Done.");
  const start = (thread: string) => api.ok("POST", "/v1/runs", { protocol, thread, input: { text: "hi" } });
  const runs = [await api.ok("POST", `/v1/runs/${failed.id}/resume`, {}), await start("idle"), await start("new")];
  held.open();
  for (const { id } of runs) await api.wait(id);
  expect(runs.map(({ thread }) => thread.queued)).toEqual([false, true, false]);
});

test("a paused run keeps its place, and cancelling it lets the next go", async () => {
  const { send, say } = await threadOf("held", { mayPark: true });
  fake.respond = (call) => (latest(call).startsWith("stuck") ? calling(finish("blocked")) : "Done.");
  const paused = await say("stuck");
  const next = await send("next");
  expect((await api.get(`/v1/runs/${next}`)).thread.queued).toBe(true);
  await api.cancel(paused.id);
  expect((await api.wait(next)).status).toBe("completed");
});

test("history past the prompt's limit is an error, and a deleted thread leaves nothing and begins anew", async () => {
  const { say } = await threadOf("long");
  fake.respond = () => "Noted.";
  for (const letter of "ab") await say(letter.repeat(1_100_000));
  const { id, error } = await say("c".repeat(1_100_000));
  expect([error.code, fake.calls.length]).toEqual(["history_too_large", 2]);

  await api.ok("DELETE", "/v1/threads/long");
  expect([
    await stored("thread#long", `threads/${Buffer.from("long").toString("hex")}`),
    (await api.send("GET", "/v1/threads/long")).status,
  ]).toEqual([[], 404]);
  expect((await say("anew")).thread.history).toBe(0);
  expect((await api.resume(id)).error.code).toBe("thread_deleted");
});

test("a late message stores no more than an early one", async () => {
  const { say } = await threadOf("linear");
  const sizes = [];
  for (const text of numbered(8, "x".repeat(2000))) {
    const { id } = await say(text);
    sizes.push((await stored(`run#${id}`, `runs/${id}`)).join("").length);
  }
  expect(sizes.at(-1) / sizes[0]).toBeLessThan(1.2);
});
