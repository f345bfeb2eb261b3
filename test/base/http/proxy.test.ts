import fc from "fast-check";
import { expect, test } from "vitest";
import { ProxyError, proxyFor } from "../../../lib/base/http/proxy.ts";

const BOTH = { HTTP_PROXY: "plain.test:1", HTTPS_PROXY: "http://secure.test:2" };
const originFor = (url: string, env: NodeJS.ProcessEnv) => proxyFor(new URL(url), env)?.origin;

test("each scheme has its own variable, and the lower-case one wins", () => {
  expect(originFor("http://a.test", BOTH)).toBe("http://plain.test:1");
  expect(originFor("https://a.test", BOTH)).toBe("http://secure.test:2");
  expect(originFor("https://a.test", { ...BOTH, https_proxy: "lower.test:3" })).toBe("http://lower.test:3");
  expect(originFor("https://a.test", { ...BOTH, HTTPS_PROXY: " " })).toBeUndefined();
});

test.each([
  "localhost",
  "LOCALHOST.",
  "app.localhost",
  "127.0.0.1",
  "127.9.9.9",
  "[::1]",
  "[::ffff:127.0.0.1]",
  "0.0.0.0",
])("%s is never proxied, even if the variable is malformed", (host) => {
  expect(originFor(`http://${host}:11434`, { HTTP_PROXY: "socks5://proxy.test" })).toBeUndefined();
});

test.each([
  ["*", "a.test", true],
  ["b.test, A.test", "x.a.test", true],
  [".a.test", "a.test", true],
  ["*.a.test", "x.a.test", true],
  ["a.test", "nota.test", false],
  ["a.test:443", "a.test", true],
  ["a.test:8443", "a.test", false],
  ["192.0.2.0/24", "192.0.2.7", true],
  ["192.0.2.0/30", "192.0.2.7", false],
  ["2.7", "192.0.2.7", false],
  ["2001:db8::1", "[2001:db8::1]", true],
  ["[2001:db8::1]:443", "[2001:db8::1]", true],
  [",", "a.test", false],
])("NO_PROXY=%s exempts %s: %s", (list, host, isExempt) => {
  expect(originFor(`https://${host}`, { ...BOTH, NO_PROXY: list }) === undefined).toBe(isExempt);
  expect(originFor(`https://${host}`, { ...BOTH, no_proxy: list }) === undefined).toBe(isExempt);
});

test("whatever the variables hold, the password is in neither the origin nor an error", () => {
  const noise = fc.string({ unit: fc.constantFrom(..."a1:/@#?%[].,* "), maxLength: 6 });
  fc.assert(
    fc.property(noise, noise, (inPassword, list) => {
      const env = { HTTPS_PROXY: `http://ada:${inPassword}hunter2@proxy.test:1`, NO_PROXY: `192.0.2.0${list}` };
      let shown: string;
      try {
        shown = originFor("https://192.0.2.7", env) ?? "";
      } catch (error) {
        expect(error).toBeInstanceOf(ProxyError);
        shown = String(error);
      }
      expect(shown).not.toMatch(/hunter2|ada/);
    }),
    { seed: 41, numRuns: 1000 },
  );
});
