import fc from "fast-check";
import { expect, test } from "vitest";
import { redactingStream, redactText, secretsOf } from "../../../lib/providers/model/redaction.ts";

const KEY = "sk-9f/Q+7d&2 x1";
const secrets = secretsOf({ apiKey: KEY });

const hex = (character: string) => character.charCodeAt(0).toString(16).padStart(2, "0");
const ESCAPES = [(c) => c, (c) => `%${hex(c)}`, (c) => `\\u00${hex(c)}`, (c) => `&#x${hex(c)};`];

/** The key under up to two layers, in each of which every character has an escape of its own. */
const escapedKey = fc
  .tuple(
    fc.constantFrom(KEY, btoa(KEY), KEY.slice(0, -1)),
    fc.array(fc.array(fc.nat(3), { minLength: 1 }), { maxLength: 2 }),
  )
  .map(([key, layers]) =>
    layers.reduce((text, kinds) => text.replace(/./g, (c, at) => ESCAPES[kinds[at % kinds.length]](c)), key),
  );
const noise = fc.constantFrom("s", "sk-", "\\", "%", "%2", "%25", "&", "&amp;", "u", " ", "🙂", "7");

function streamed(pieces: string[]) {
  const sent: string[] = [];
  pieces.forEach(redactingStream(secrets, (text) => sent.push(text)));
  return sent;
}

test("however a reply is split, what is sent is the start of the redacted reply, and all of it once the text is clear", () => {
  const replies = fc.array(fc.oneof(escapedKey, noise, noise), { maxLength: 6 }).map((parts) => `${parts.join("")}!`);
  const property = fc.property(replies, fc.integer({ min: 1, max: 9 }), (reply, size) => {
    const sent = streamed(reply.match(new RegExp(`.{1,${size}}`, "gs")));
    expect(sent.join("")).toBe(redactText(reply, secrets));
    expect(sent.filter((text) => !text.isWellFormed())).toEqual([]);
  });
  fc.assert(property, { seed: 22, numRuns: Number(process.env.RUNS ?? 200) });
});

test("only what could become a secret is held back", () => {
  expect(streamed(["Hello, ", "ask-", "me!"])).toEqual(["Hello, ", "a", "sk-me!"]);
});

test.each(["%", "&a"])("a model that repeats %s, each of which could begin an escape, is not held back", (unit) => {
  expect(streamed(Array(100).fill(unit)).join("").length).toBeGreaterThan(90 * unit.length);
});
