import { once } from "node:events";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chatRepair } from "../../../lib/providers/model/providers/chat-repair.ts";
import { latch } from "../../support/latch.ts";
import { call, fakeSaying, serve, sse, TYPES, WIRES } from "./calls.ts";

const text = (content: string) => sse({ choices: [{ delta: { content } }] });
const STOP = sse({ choices: [{ finish_reason: "stop" }] });

describe.each(WIRES)("%s", (type) => {
  test.each(["drop", "hang"] as const)(
    "a whole reply is complete, although its socket's end is a %s",
    async (afterEnd) => {
      const fake = await fakeSaying({ text: "Lima.", afterEnd });

      expect(await call(fake.connection(type))).toMatchObject({
        type: "reply",
        text: "Lima.",
        usage: { inputTokens: 10, outputTokens: 5 },
      });
      if (afterEnd === "hang") await expect.poll(() => fake.calls[0]?.aborted).toBe(true);
    },
  );

  test("a stream that goes silent after its first words is given up, and may be tried again", async () => {
    const fake = await fakeSaying({ text: "The capital", failMidStream: "hang" });

    expect(await call({ ...fake.connection(type), idleSeconds: 1 })).toEqual({
      type: "transient",
      message: expect.stringContaining("silent for 1 s"),
      interrupted: true,
    });
    await expect.poll(() => fake.calls[0]?.aborted).toBe(true);
  });
});

test("silence before the first words has no limit, since a model may be reasoning", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const [opened, thought] = [latch(), latch()];
  const baseUrl = await serve(async (_, response) => {
    response.write(sse({ choices: [{ delta: { role: "assistant" } }] }), opened.open);
    await thought.opened;
    response.end(text("Lima") + STOP);
  });

  const outcome = call({ type: "openai", baseUrl });
  await opened.opened;
  // Each step also lets the client read what has come.
  for (let minutes = 0; minutes < 100; minutes++) await vi.advanceTimersByTimeAsync(60_000);
  thought.open();

  expect(await outcome).toMatchObject({ text: "Lima" });
});

test("a reply whose finish reason came is kept when the socket is reset before its usage", async () => {
  const baseUrl = await serve((_, response) => response.write(text("Lima") + STOP, () => response.destroy()));

  expect(await call({ type: "openai", baseUrl })).toMatchObject({ text: "Lima", usage: { costUsd: null } });
});

test("a reply whose finish reason came is kept when its usage is cut in half", async () => {
  const baseUrl = await serve((_, response) => response.end(`${text("Lima")}${STOP}data: {"choices":[],"usa`));

  expect(await call({ type: "openai", baseUrl })).toMatchObject({ text: "Lima", usage: { costUsd: null } });
});

test("an empty reply that was cut at the limit is returned, although its socket stays open", async () => {
  const baseUrl = await serve((_, response) => response.write(sse({ choices: [{ finish_reason: "length" }] })));

  expect(await call({ type: "openai", baseUrl, idleSeconds: 1 })).toMatchObject({ text: "", finishReason: "length" });
});

test("Claude's reply is kept when the socket is reset between its stop reason and message_stop", async () => {
  const events = [
    { type: "message_start", message: { usage: { input_tokens: 7 } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Lima" } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 3 } },
  ];
  const baseUrl = await serve((_, response) => response.write(events.map(sse).join(""), () => response.destroy()));

  expect(await call({ type: "anthropic", baseUrl })).toMatchObject({ text: "Lima", usage: { outputTokens: 3 } });
});

test.each([
  ...TYPES.filter((type) => type !== "bedrock").map((type) => [type, Buffer.from("data: ")] as const),
  // The length of a frame of 1 GB.
  ["bedrock", Buffer.from([0x40, 0, 0, 0])] as const,
])("%s: an event that never ends is too large, and is read no further", async (type, opening) => {
  const megabyte = Buffer.alloc(2 ** 20, "x");
  let sent = 0;
  const baseUrl = await serve(async (_, response) => {
    response.write(opening);
    const closed = once(response, "close");
    for (; sent < 100 && !response.destroyed; sent++) {
      if (!response.write(megabyte)) await Promise.race([once(response, "drain"), closed]);
    }
    response.end();
  });

  expect(await call({ type, baseUrl, apiKey: "sk-12345" })).toMatchObject({
    code: "reply_too_large",
    interrupted: true,
  });
  expect(sent).toBeLessThan(100);
});

function mend(chunks: Uint8Array[]): string {
  const repair = chatRepair();
  return Buffer.concat([...chunks, undefined].map((chunk) => repair.stream(chunk).events)).toString();
}

test.each([
  ["a tool call", { choices: [{ delta: { tool_calls: [{ function: { name: "search" } }], content: "" } }] }],
  ["reasoning", { choices: [{ delta: { content: "", reasoning_content: "Hm." } }] }],
  ["a finish", { choices: [{ delta: { content: "" }, finish_reason: "stop" }] }],
  ["usage", { choices: [{ delta: { content: "" } }], usage: { prompt_tokens: 7 } }],
  ["a second choice", { choices: [{ delta: { content: "" } }, { delta: { content: "Cusco" } }] }],
])("pieces of text that arrive together are joined, but not with or across %s", (_, event) => {
  const bytes = Buffer.from([text("Li"), text("ma"), sse(event), text(", Pe"), text("ru")].join(""));

  expect(mend([bytes])).toBe(text("Lima") + sse(event) + text(", Peru"));
});

test("the mended text is the same wherever the bytes are split", () => {
  const texts = fc.array(fc.string({ unit: "binary" }), { minLength: 1 });
  fc.assert(
    fc.property(texts, fc.array(fc.nat()), fc.constantFrom("\n", "\r\n"), (contents, cuts, newline) => {
      const bytes = Buffer.from(contents.map(text).join("").replaceAll("\n", newline));
      const ends = [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length];
      const chunks = ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
      const events = mend(chunks).split("\n\n").slice(0, -1);
      const pieces = events.map((event) => JSON.parse(event.replace("data: ", "")).choices[0].delta.content);
      expect(pieces.join("")).toBe(contents.join(""));
    }),
    { seed: 1 },
  );
});
