import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { httpOf } from "../../functions/api/http.ts";

function requestOf(headers: object, signal = new AbortController().signal) {
  const event = { rawPath: "/", headers, requestContext: { domainName: "localhost", http: { method: "GET" } } };
  return httpOf(event, "", { signal, deadline: 0 }, true).request;
}

test("a header with characters past Latin-1 doesn't fail its request", () => {
  expect(requestOf({ "user-agent": "café 日本" }).headers.get("user-agent")).toBe("café ??");
});

test("a route that keeps only the signal is still told that its client has left", async () => {
  const left = new AbortController();
  const { signal } = requestOf({}, left.signal);
  await setImmediate();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  left.abort();
  expect(signal.aborted).toBe(true);
});
