import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { matchWithin } from "../../lib/base/match.ts";
import { runPaced } from "../../lib/base/pace.ts";
import { experimentSchema } from "../../lib/experiment/design/schema.ts";
import { validateDesign } from "../../lib/experiment/design/validate.ts";
import { readInSteps } from "../../lib/protocol/document.ts";
import { validateInSteps } from "../../lib/protocol/validate.ts";
import { CONTEXT, draft, protocolOf } from "../protocol/drafts.ts";
import { chain, numbered } from "../support/protocols.ts";

/** How often the event loop came round, and so could have answered a request, before the work ended. */
async function turnsDuring(work: Promise<unknown>): Promise<number> {
  const ended = work.then(() => "ended");
  let turns = 0;
  while ((await Promise.race([ended, setImmediate()])) !== "ended") turns++;
  return turns;
}

test("other work goes on between the steps of a long computation", async () => {
  function* slow() {
    for (const _ of numbered(5)) yield void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
  }
  expect(await turnsDuring(runPaced(slow()))).toBeGreaterThanOrEqual(4);
});

test("a design takes a step for each cell, a protocol for each node, and a text for each thousand tokens", () => {
  const factors = { words: { bind: ["nodes.a.prompt"], levels: numbered(30) } };
  const experiment = experimentSchema.parse({ protocol: "team", factors });
  const { nodes, edges } = chain(numbered(30));
  const text = numbered(10_000).join(": 1\n").concat(": 1");

  expect([...validateDesign(protocolOf({ nodes: { a: {} } }), experiment, CONTEXT, undefined)]).toHaveLength(30);
  expect([...validateInSteps(draft({ nodes, edges }), CONTEXT)].length).toBeGreaterThanOrEqual(30);
  expect([...readInSteps(text)].length).toBeGreaterThan(70);
});

test("other work goes on while a slow pattern is matched", async () => {
  const match = matchWithin(200, "^(a+)+$", `${"a".repeat(60)}!`);
  expect(await turnsDuring(match)).toBeGreaterThan(10);
  expect(await match).toBeUndefined();
});

test("a pattern that is slow, but ends in time, still gives its answer", async () => {
  const text = `${"a".repeat(20)}!`;
  expect(await matchWithin(60_000, "^(a+)+$|!", text)).toBe(true);
  expect(await matchWithin(60_000, "^(a+)+$", text)).toBe(false);
});
