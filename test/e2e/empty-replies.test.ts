import { expect, test } from "vitest";
import { statusesOf } from "../support/api.ts";
import { putBacklog, stories } from "../support/backlogs.ts";
import { asking, chain, peers, supervised } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();

const ALL_REASONING = { text: "", reasoning: "Hmm.", finishReason: "length" } as const;
const NAMES_THE_LIMIT = expect.stringContaining("settings.maxTokens");

test.each([
  ["length", "settings.maxTokens"],
  ["content_filter", "content filter"],
] as const)(
  "a reply that ends on %s before any text fails its node, and resuming asks again",
  async (finishReason, cause) => {
    fake.respond = () => (fake.calls.length === 1 ? { text: "\n", finishReason } : "Text.");
    const run = await api.run(chain(["a", "b"]));
    expect(run.error).toEqual({ code: "empty_reply", node: "a", message: expect.stringContaining(cause) });
    expect(statusesOf(run)).toEqual({ a: "failed", b: "skipped" });

    expect((await api.resume(run.id)).status).toBe("completed");
    expect(callers()).toEqual(["a", "a", "b"]);
  },
);

test("so does an extraction call's, and resuming repeats only that call", async () => {
  const replies = ["It is 3.", ALL_REASONING, '{"n": 3}'];
  fake.respond = () => replies[fake.calls.length - 1];
  const run = await api.run(chain(["a"], { a: { output: { n: "integer" } } }));
  expect(run.error).toMatchObject({ code: "empty_reply", message: NAMES_THE_LIMIT });

  expect(await api.resume(run.id)).toMatchObject({ output: "It is 3.", fields: { n: 3 } });
  expect(callers()).toEqual(["a", undefined, undefined]);
});

test("no worker is started on a brief that was all reasoning", async () => {
  fake.respond = () => ALL_REASONING;
  const run = await api.run(supervised(["w"]));
  expect([run.error, callers()]).toMatchObject([{ code: "empty_reply", node: "boss" }, ["boss"]]);
});

test("a peer's answer that was all reasoning reaches its asker as a failure", async () => {
  const replies = [asking(["b", "Well?"]), ALL_REASONING, "Alone, then."];
  fake.respond = () => replies[fake.calls.length - 1];
  await api.run(peers(["a", "b"]));
  expect(fake.calls[2].toolResults[0].text).toMatch(/question to b failed.*settings\.maxTokens/);
});

test("a story's journal and a triage's error name the limit", async () => {
  fake.respond = () => ALL_REASONING;
  const backlog = await putBacklog(api, { stories: stories("one") });
  await backlog.run();
  expect(JSON.stringify(await backlog.journal("one"))).toEqual(NAMES_THE_LIMIT);
  expect((await backlog.triage()).error).toMatchObject({ code: "empty_reply", message: NAMES_THE_LIMIT });
});
