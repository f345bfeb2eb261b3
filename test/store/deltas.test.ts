import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { type Body, isDelta, readBody, writeBody } from "../../lib/store/body.ts";
import { applyDelta, deltaBetween } from "../../lib/store/delta.ts";
import { prose } from "../faults/workloads.ts";
import { SEEDED } from "../protocol/drafts.ts";

function bucket() {
  const objects = new Map<string, Uint8Array>();
  const blobs = { put: async (key, bytes) => void objects.set(key, bytes), get: async (key) => objects.get(key) };
  const baseOf = (key: string) => JSON.parse(objects.get(key).toString()).base;
  const depthOf = (key: string): number => (isDelta({ blob: key }) ? 1 + depthOf(baseOf(key)) : 1);
  return {
    objects,
    depthOf,
    write: (value: string, like?: Body, folder = "f") => writeBody(blobs, ["run", folder], value, 0, like),
    read: (body: Body) => readBody(blobs, body, z.string()),
    bytes: () => [...objects.values()].reduce((sum, bytes) => sum + bytes.length, 0),
  };
}

// Long runs and repeats give blocks that match in many places, and surrogate pairs that a copy may cut in half.
const pieces = fc.oneof(
  fc.string({ unit: "binary", maxLength: 40 }),
  fc.constantFrom("a".repeat(70), "ab".repeat(40), "😀".repeat(33), "😁", "\ud83d", '"\\\n', prose("piece", 900)),
);
const texts = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(""));

test("a delta gives its text back exactly", () => {
  fc.assert(
    fc.property(texts, texts, (base, text) => {
      expect(applyDelta(base, deltaBetween(base, text))).toBe(text);
    }),
    SEEDED,
  );
});

test("a delta holds only what is new, wherever the rest has moved", () => {
  const [a, b] = [prose("a", 1001), prose("b", 1000)];
  expect(deltaBetween(a + b, `${b}<new>${a}`)).toEqual([[1001, 1000], "<new>", [0, 1001]]);
});

test("every version of a body reads back as it was written, whichever version it was made from", async () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4000), fc.nat(300), texts), { maxLength: 15 });
  await fc.assert(
    fc.asyncProperty(edits, async (steps) => {
      const { write, read } = bucket();
      const versions = [{ text: prose("first", 20_000), body: await write(prose("first", 20_000)) }];
      for (const [back, at, removed, added] of steps) {
        const from = versions.at(-1 - (back % Math.min(2, versions.length)));
        const text = from.text.slice(0, at) + added + from.text.slice(at + removed);
        versions.push({ text, body: await write(text, from.body) });
      }
      for (const { text, body } of versions) expect((await read(body)) === text).toBe(true);
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

test("500 small changes store a few times what they add, and no version is more than 10 objects", async () => {
  const { write, depthOf, bytes } = bucket();
  let text = prose("start", 20_000);
  let body = await write(text);
  for (let n = 0; n < 500; n++) {
    const at = (n * 7919) % text.length;
    text = text.slice(0, at) + prose(`change ${n}`, 100) + text.slice(at);
    body = await write(text, body);
    expect(depthOf(body.blob)).toBeLessThanOrEqual(10);
  }
  // Whole, they would be 22 MB.
  expect(bytes()).toBeLessThan(700_000);
});

test("an unchanged body stores nothing, and one that is mostly new is stored whole", async () => {
  const { write, objects } = bucket();
  const text = prose("text", 10_000);
  const second = await write(`${text}!`, await write(text));
  expect([isDelta(second), await write(`${text}!`, second), objects.size]).toEqual([true, second, 2]);
  expect(isDelta(await write(text + prose("more", 11_000), second))).toBe(false);
});

test("no delta rests on another folder, which could be deleted before its own", async () => {
  const { write } = bucket();
  const text = prose("shared", 10_000);
  expect(isDelta(await write(`${text}!`, await write(text, undefined, "runs/12"), "runs/1"))).toBe(false);
});
