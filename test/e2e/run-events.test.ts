import { expect, test } from "vitest";
import { fastForward, useWorldWithClock } from "../support/clock.ts";
import { eventsOf, outline, textsOf } from "../support/events.ts";
import { fields, looped, mapped, router } from "../support/graphs.ts";
import { latch } from "../support/latch.ts";
import { CRITIC, chain, numbered, supervised, verdict } from "../support/protocols.ts";
import { GUARDED, refunding, useRefunds } from "../support/requests.ts";
import { PRICES } from "../support/world.ts";

const { api, fake, deployment, stored } = useWorldWithClock();
const { answer } = await useRefunds(api);
const { read, watch, start } = eventsOf(api, deployment);

const SSE = { accept: "text/event-stream" };

test("a run that doesn't stream has its events, in order and without text, and stores nothing until they are read", async () => {
  fake.respond = ({ system }) => (system === "classify" ? fields({ queue: "billing" }) : "Done");
  const { id } = await api.run(router());
  expect((await stored(`run#${id}`, `runs/${id}`)).join()).not.toMatch(/"sk":"(feed|text)#/);
  const events = await read(id);
  expect(outline(events).filter((line) => !line.startsWith("technical"))).toEqual(
    ["classify", "billing", "reply"].flatMap((node) => [`${node} started`, `${node} completed`]),
  );
  expect(outline(events)).toContain("technical skipped");
  expect([events[0].status, events.at(-1).status, textsOf(events)]).toEqual(["running", "completed", {}]);
  expect(events.filter(({ isAnswer }) => isAnswer).map(({ node }) => node)).toEqual(["reply", "reply"]);
});

test.each(["openai-compatible", "responses", "anthropic", "bedrock", "gemini"] as const)(
  "text from %s reaches a client before its call ends, and a key that is split over deltas doesn't",
  async (type) => {
    await api.ok("PUT", "/v1/connections/other", { ...fake.connection(type), prices: PRICES });
    const end = latch();
    fake.respond = () => ({ text: `Grüße, ${fake.apiKey} 🙂!`, beforeEnd: end.opened });
    const id = await start({ ...chain(["a"]), model: "other/model" });
    const { seen, ended, texts } = watch(id);
    await expect.poll(texts).toEqual({ a: "Grüße, [redacted] 🙂!" });
    expect(outline(seen)).toEqual(["a started"]);
    end.open();
    expect(textsOf(await ended)).toEqual({ a: (await api.wait(id)).output });
    expect(seen.filter(({ type }) => type === "text.reset")).toEqual([]);
    expect((await stored(`run#${id}`, `runs/${id}`)).join()).not.toContain("sk-fake");
  },
);

test("a client that is cut off at every event in turn sees what an unbroken one does, and ends with the run's text", async () => {
  const script = [
    { text: "A reply that breaks off.", failMidStream: "drop" },
    { text: "Let me see.", ...refunding(40) },
    { text: "A draft to reject." },
    { text: "The answer." },
  ];
  const reviews = [verdict(false, "Shorter"), verdict(true)];
  let live: ReturnType<typeof watch>;
  fake.respond = ({ system }) => {
    if (system === "critic") return reviews.shift();
    const reply = script.shift();
    return {
      ...reply,
      beforeEnd: expect
        .poll(() => live?.texts().a)
        .toBe(reply.text)
        .then(() => {}),
    };
  };
  const id = await start(chain(["a"], { a: { ...GUARDED, critic: CRITIC } }));
  live = watch(id);
  const first = await fastForward(live.ended);
  expect(first.at(-1)).toMatchObject({ status: "paused", error: { code: "needs_answer" } });
  const asked = first.find(({ type }) => type === "request.opened");
  expect(asked).toMatchObject({ kind: "approval", tool: "pay/refund", arguments: { amount: 40 } });

  const answered = answer(id, { approved: true });
  await expect.poll(async () => (await api.get(`/v1/requests/${asked.request}`)).state).toBe("answered");
  await expect.poll(async () => (await api.get(`/v1/runs/${id}`)).status).toBe("running");
  live = watch(id, { after: first.at(-1).id });
  const events = [...first, ...(await live.ended)];
  expect(textsOf(events)).toEqual({ a: (await answered).output });
  expect(outline(events).map((line) => line.slice(2))).toEqual([
    ...["started", "retrying", "tool.called", "request.opened", "request.answered", "tool.finished"],
    ...["reviewed", "reviewed", "completed"],
  ]);
  expect(events.filter(({ type }) => type === "text.reset")).toHaveLength(3);
  expect(new Set(events.flatMap(({ callId }) => callId ?? [])).size).toBe(1);

  expect(await read(id, "", 1)).toEqual(events);
  for (const [at, { id: after }] of events.entries()) {
    expect(await watch(id, { after }).ended).toEqual(events.slice(at + 1));
  }
});

test("watchers who race each other and a map agree on every event", async () => {
  fake.respond = ({ prompt, system }) => (system === "worker" ? `Did ${prompt}` : "All done");
  const id = await start(mapped(), { items: numbered(12) });
  const [first, ...others] = await Promise.all([watch(id).ended, watch(id).ended, read(id, "", 7)]);
  expect(others).toEqual([first, first]);
  expect(new Set(outline(first)).size).toBe(2 * 14);
  expect(outline(first)).toHaveLength(2 * 14);
  expect(textsOf(first)).toMatchObject({ "worker:item-0011": expect.stringMatching(/^Did n11/), reducer: "All done" });
});

test.each([
  ["a loop", looped({ max: 2, onExhausted: "accept" })],
  ["a supervisor", supervised(["w"])],
])("in %s, a node's deltas since its last reset are its output", async (_, protocol) => {
  fake.respond = ({ system }) => (system === "tester" ? fields({ passed: false }) : `Call ${fake.calls.length}`);
  const id = await start(protocol);
  const texts = textsOf(await watch(id).ended, "node");
  for (const node of Object.keys(protocol.nodes)) expect(texts[node]).toBe((await api.node(id, node)).output);
});

test.each([
  ["a chain whose last node has a condition", chain(["a", "b"], { b: { when: { "input.go": true } } })],
  [
    "a pipeline with two ends",
    {
      ...chain(["a", "b", "c"], { b: { when: { "input.go": true } } }),
      strategy: "pipeline",
      edges: [
        ["a", "b"],
        ["a", "c"],
      ],
    },
  ],
])("in %s, the answer's deltas since its last reset are the run's output", async (_, protocol) => {
  const id = await start({ ...protocol, inputs: { go: "boolean" } }, { go: true });
  const events = (await watch(id).ended).filter(({ isAnswer }) => isAnswer);
  expect(textsOf(events.map((event) => ({ ...event, turn: "answer" })))).toEqual({
    answer: (await api.wait(id)).output,
  });
});

test("a cancel withdraws the text that it cut short", async () => {
  fake.respond = () => ({ text: "Half a thought.", failMidStream: "hang" });
  const id = await start(chain(["a"]));
  const { ended, texts } = watch(id);
  await expect.poll(texts).toEqual({ a: "Half a thought." });
  await api.cancel(id);
  expect((await ended).at(-1).status).toBe("cancelled");
  expect(texts()).toEqual({});
});

test("a failed run's stream ends, and goes on after a resume", async () => {
  fake.respond = () => ({ error: { status: 400 } });
  const id = await start(chain(["a"]));
  const failed = await watch(id).ended;
  expect(failed.slice(-2)).toMatchObject([{ type: "node.finished", status: "failed" }, { status: "failed" }]);
  fake.respond = () => "Mended";
  await api.resume(id);
  const rest = await read(id, failed.at(-1).id);
  expect([rest[0].status, outline(rest), textsOf(rest)]).toEqual([
    "running",
    ["a started", "a completed"],
    { a: "Mended" },
  ]);
  expect(rest[0].at).toBe(rest[1].at);
});

test("the stream is in the standard's form, and is refused as any route is", async () => {
  const { id } = await api.run(chain(["a"]));
  const path = `/v1/runs/${id}/events`;
  const events = await read(id);
  const from = (last: string) => api.send("GET", path, undefined, { headers: { ...SSE, "last-event-id": last } });
  const last = events.at(-1);
  expect((await from(events.at(-2).id)).text).toBe(
    `retry: 100\n\nid: ${last.id}\nevent: run.status\ndata: ${JSON.stringify(last)}\n\n`,
  );
  expect((await from(last.id)).status).toBe(204);
  expect((await from("7")).body.detail).toBe("Last-Event-ID: is not the id of an event");
  expect((await from("99-0-0")).body.detail).toContain("not the id of an event of this run");
  expect((await api.send("GET", path, undefined, { headers: SSE, key: null })).status).toBe(401);
  await api.ok("DELETE", `/v1/runs/${id}`);
  await expect(watch(id).ended).rejects.toThrow("There is no run");
  expect(await stored(`run#${id}`, `runs/${id}`)).toEqual([]);
});
