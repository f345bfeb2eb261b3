import fc from "fast-check";
import { expect, test } from "vitest";
import { redactError, redactText, secretsOf } from "../../../lib/providers/model/redaction.ts";

const SEEDED = { seed: 401, numRuns: 500 };
const hex = (character: string, digits: number) => character.charCodeAt(0).toString(16).padStart(digits, "0");
const NAMED = { "/": "&sol;", "+": "&plus;", "&": "&amp;", '"': "&quot;", "=": "&equals;", "\\": "&bsol;" };

const ESCAPES: ((character: string) => string)[] = [
  (c) => JSON.stringify(c).slice(1, -1).replace("/", "\\/"),
  (c) => `\\u${hex(c, 4)}`,
  (c) => `\\u${hex(c, 4).toUpperCase()}`,
  (c) => `%${hex(c, 2)}`,
  (c) => `%${hex(c, 2).toUpperCase()}`,
  (c) => `&#${c.charCodeAt(0)};`,
  (c) => `&#x${hex(c, 2)};`,
  (c) => NAMED[c] ?? c,
];

/** Each layer escapes the punctuation, and now and then a letter, with its own mix of escapes. */
const layers = fc.array(fc.array(fc.constantFrom(...ESCAPES), { minLength: 1, maxLength: 5 }), { maxLength: 3 });
const encode = (text: string, mixes: (typeof ESCAPES)[]) =>
  mixes.reduce((inner, mix) => inner.replace(/[^\w]|Z/g, (c, at) => mix[at % mix.length](c)), text);
const keys = fc.string({ unit: fc.constantFrom(...'aZ9_-/+="&. '), minLength: 8, maxLength: 30 }).map((k) => `K${k}7`);

test("a key is redacted under any mix of escapes, and the text around it is untouched", () => {
  fc.assert(
    fc.property(keys, layers, layers, (apiKey, first, second) => {
      const around = encode(' "a/b" ', first);
      const text = [encode(apiKey, first), encode(apiKey, second), ""].join(around);
      expect(redactText(text, secretsOf({ apiKey }))).toBe(`[redacted]${around}[redacted]${around}`);
    }),
    SEEDED,
  );
});

test("a key is redacted in base64, wherever in the data it starts", () => {
  const alphabets = fc.constantFrom<BufferEncoding>("base64", "base64url");
  fc.assert(
    fc.property(keys, fc.string({ maxLength: 5 }), alphabets, layers, (apiKey, user, alphabet, mixes) => {
      const encoded = Buffer.from(user + apiKey).toString(alphabet);
      const [before, after] = redactText(encode(encoded, mixes), secretsOf({ apiKey })).split("[redacted]");
      expect(encode(encoded.slice(0, Math.ceil((user.length * 4) / 3)), mixes)).toContain(before);
      expect(after.length).toBeLessThanOrEqual(
        encode(encoded, mixes).length - encode(encoded.slice(0, -3), mixes).length,
      );
    }),
    SEEDED,
  );
});

test("JSON that held a key is still JSON", () => {
  fc.assert(
    fc.property(keys, fc.string(), (apiKey, other) => {
      const json = JSON.stringify({ other, inner: JSON.stringify({ apiKey }) });
      const { inner, ...rest } = JSON.parse(redactText(json, secretsOf({ apiKey })));
      expect([rest, JSON.parse(inner)]).toEqual([{ other }, { apiKey: "[redacted]" }]);
    }),
    SEEDED,
  );
});

test.each([
  ["a slash written \\/", { apiKey: "ABSK/abc+123" }, "ABSK\\/abc+123"],
  ["JSON within JSON within a web page", { apiKey: "ABSK/abc+123" }, "ABSK\\\\\\&#x2F;abc\\\\u002B123"],
  ["a key that holds what looks like an escape", { apiKey: "p%41ss/word\\n1" }, "p%41ss\\/word\\\\n1"],
  ["the password of a Basic header", { headers: { authorization: `Basic ${btoa("ada:Pa55word")}` } }, "Pa55word"],
  ["a value in a URL's query", { baseUrl: "https://tools.test/mcp?a=1&k=Se%2Fcret+42" }, "Se/cret 42"],
])("%s is redacted", (_name, connection, echo) => {
  expect(redactError(`Bad key: ${echo}.`, secretsOf(connection))).toBe("Bad key: [redacted].");
});

test.each(["\\", "%25", "&amp;", "&", "Aa"])("a megabyte of %s is searched to its end", (unit) => {
  const filler = unit.repeat(2 ** 20 / unit.length);
  expect(redactText(`${filler} AaAaAa\\/1`, secretsOf({ apiKey: "AaAaAa/1" })).slice(filler.length)).toBe(
    " [redacted]",
  );
});
