import { expect, test } from "vitest";
import { runScriptOnEach } from "../../../lib/data/script/each.ts";

async function outcomes(body: string, values: unknown[], timeoutMs = 60_000) {
  const limits = { timeoutMs, signal: new AbortController().signal };
  const calls = values.map((value) => ({ value }));
  const all = [];
  for await (const outcome of runScriptOnEach(`function main({ value }) { ${body} }`, calls, limits)) {
    all.push(outcome.type === "value" ? outcome.value : outcome.code);
  }
  return all;
}

test("no call sees what an earlier one left behind", async () => {
  const body = "Object.prototype.seen = (({}).seen ?? 0) + 1; return [({}).seen, Math.random()]";
  const [first, ...others] = await outcomes(body, [1, 2, 3]);
  expect([first[0], others]).toEqual([1, [first, first]]);
});

test("a call that throws or never ends fails alone", async () => {
  const body = "if (value === 'throw') throw 1; while (value === 'loop'); return value";
  const all = await outcomes(body, [1, "throw", 2, "loop", 3], 1000);
  expect(all).toEqual([1, "script_failed", 2, "script_timeout", 3]);
});

test("a call is not blamed for the memory that earlier ones hold", async () => {
  const body = "globalThis.held = new Uint8Array(value * 1024 * 1024); return value";
  expect(await outcomes(body, [150, 150, 300, 1])).toEqual([150, 150, "script_memory", 1]);
});
