import fc from "fast-check";
import { expect, test } from "vitest";
import { mostModelCalls } from "../../lib/protocol/bounds.ts";
import { mayBeSkipped } from "../../lib/protocol/branches.ts";
import { passes } from "../../lib/protocol/conditions.ts";
import { preview } from "../../lib/protocol/prompt/preview.ts";
import { parseTemplate } from "../../lib/protocol/references.ts";
import { graphArbitrary, interpret } from "../support/random-graphs.ts";
import { faults, protocolOf, SEEDED, warnings, wired } from "./drafts.ts";

const a = {
  prompt: "Work.",
  output: {
    queue: { type: "string", enum: ["billing", "other"] },
    score: "number",
    rows: { type: "array", items: { type: "object", properties: { id: "int" } } },
  },
};
const work = (keys: object) => ({ prompt: "Work.", ...keys });
const after = (keys: object) => wired("sequential", "abc", "abc", { a, b: work(keys) });
const loopTo = (to: string, max = 2) => work({ loop: { to, while: { "a.score": 1 }, max } });
const BILLING = { when: { "a.queue": "billing" } };

test.each([
  ["x", "x", true],
  [1, "1", false],
  [["x", "y"], "y", true],
  [{ not: ["x", "y"] }, "z", true],
  [{ not: "x" }, null, false],
  [{ not: null }, false, true],
  [null, undefined, true],
  [["x", null], null, true],
  [{ below: 1 }, null, false],
  [{ above: 1, atMost: 2 }, 2, true],
  [{ above: 1 }, 1, false],
  [{ atLeast: 1 }, "2", false],
])("the test %j of the value %j is %j", (test, value, holds) => {
  expect(passes(test, value)).toBe(holds);
});

test.each([
  [{ when: { "a.queue": "biling" } }, 'nodes.b.when.a.queue: is never "biling"; did you mean "billing"?'],
  [{ when: [{ "a.score": 1 }, { "a.queue": { not: ["other", "x"] } }] }, 'nodes.b.when.1.a.queue: is never "x"'],
  [{ when: { "a.score": "1" } }, "can never match: a value here must be a number, not a string"],
  [{ when: { "a.queue": { above: 1 } } }, "above compares numbers"],
  [{ when: { "a.rows": 1 } }, "can be tested only for null"],
  [{ when: { "a.qeue": "other" } }, 'a has no field "qeue"'],
  [{ when: { "input.x": 1 } }, 'the protocol has no input "x"'],
  [{ when: { "b.x": 1 }, output: { x: "int" } }, "b has not run yet"],
  [{ when: { "a.score": { over: 1 } } }, "over"],
  [{ when: {} }, "must test at least one field"],
  [{ each: "a.score" }, "nodes.b.each: must name a list"],
  [{ each: "a.rows", prompt: "{{item.name}}" }, '"item" has no "name"; it declares id'],
  [{ each: "a.rows", maxItems: 10_001 }, "nodes.b.maxItems"],
  [{ each: "a.rows", datasets: ["cohort"] }, "add concurrency: 1"],
  [{ concurrency: 2 }, "applies only to a node that has each"],
  [{ loop: { to: "a", while: { "a.score": 1 } } }, "nodes.b.loop.max: is required"],
  [loopTo("c"), "nodes.b.loop.to: a loop goes back to this node or to one of its ancestors"],
  [{ ...loopTo("b"), prompt: "{{node:b}}" }, "write {{node:b|optional}}"],
])("the keys %j are one problem", (keys, fault) => {
  expect(faults(after(keys))).toEqual([expect.stringContaining(fault)]);
});

test.each([
  ["nested", "sequential", "abcd", { c: loopTo("b"), d: loopTo("a") }, []],
  ["apart", "sequential", "abcd", { b: loopTo("a"), d: loopTo("c") }, []],
  [
    "overlapping",
    "sequential",
    "abcd",
    { c: loopTo("a"), d: loopTo("c") },
    ["nodes.d.loop: crosses the loop from c to a"],
  ],
  [
    "waiting on each other",
    "pipeline",
    "abcf adef be dc",
    { c: loopTo("b"), e: loopTo("d") },
    ["the loops of c, e cross"],
  ],
  [
    "too long",
    "sequential",
    "abcd",
    { b: loopTo("a", 1000), c: loopTo("a", 1000), d: loopTo("a", 11) },
    ["10,000,000 times"],
  ],
])("loops that are %s", (_, strategy, edges, nodes, expected) => {
  const ids = [...new Set(edges.replaceAll(" ", ""))].join("");
  expect(faults(wired(strategy, ids, edges, { a, ...nodes }))).toEqual(
    expected.map((text) => expect.stringContaining(text)),
  );
});

test.each([
  ["past a join", "pipeline", "abd acd", {}, false],
  ["within its branch", "pipeline", "abcd", {}, true],
  ["later in a chain", "sequential", "abcd", {}, false],
  ["under the same condition", "sequential", "abcd", BILLING, true],
  ["under a test of its field", "sequential", "abcd", { when: { "b.x": 1 } }, true],
  ["under a test for null", "sequential", "abcd", { when: { "b.x": [1, null] } }, false],
])("a plain reference to a conditional node %s", (_, strategy, edges, keys, isAllowed) => {
  const nodes = { a, b: work({ ...BILLING, output: { x: "int" } }), d: { prompt: "{{node:b}}", ...keys } };
  expect(faults(wired(strategy, "abcd", edges, nodes))).toEqual(
    isAllowed ? [] : [expect.stringContaining("b may not have run")],
  );
});

test("in random graphs, a node that is said to have run always has", () => {
  const property = fc.property(graphArbitrary("child"), (graph) => {
    for (const node of Object.values(graph.protocol.nodes)) delete node.loop;
    const [protocol, { calls }] = [protocolOf(graph.protocol), interpret(graph, 1)];
    for (const id of Object.keys(calls)) {
      expect(graph.ancestors[id].filter((other) => !calls[other] && !mayBeSkipped(protocol, id, other))).toEqual([]);
    }
  });
  fc.assert(property, SEEDED);
});

test("any text is the sum of its parts, and has an item only in a map", () => {
  const text = fc.array(
    fc.constantFrom("{{", "}}", "item", "index", "node:a", ".", "x", "|raw", "|optional", "|fenced", " "),
  );
  const property = fc.property(text, fc.boolean(), (words, hasItems) => {
    const parts = [...parseTemplate(words.join(""), hasItems)];
    expect(parts.map(({ source }) => source).join("")).toBe(words.join(""));
    expect(hasItems || parts.every(({ reference }) => !["item", "index"].includes(reference?.kind))).toBe(true);
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});

test("an enum value that leads to no end is a warning", () => {
  const branches = (other: string) =>
    wired("pipeline", "abc", "ab ac", { a, b: work(BILLING), c: work({ when: { "a.queue": other } }) });
  expect(warnings(branches("other"))).toEqual([]);
  expect(warnings(branches("billing"))).toEqual([expect.stringContaining("no last node runs for other as a.queue")]);
});

test("two branches that could write one slot at once are refused", () => {
  const writer = work({ datasets: ["cohort"] });
  const keys = wired("pipeline", "abcd", "abd acd", { b: writer, c: writer });
  expect(faults(keys)).toEqual([]);
  expect(faults({ ...keys, pipeline: { maxConcurrency: 2 } })).toEqual([
    expect.stringContaining('b could write "cohort" while c uses it'),
  ]);
});

test("a team refuses a condition instead of ignoring it", () => {
  expect(faults(wired("supervisor", "ab", "ab", { a, b: work(BILLING) }))).toEqual([
    expect.stringContaining("nodes.b.when: does not apply"),
  ]);
});

test.each([
  [wired("sequential", "ab", "ab"), 2],
  [wired("sequential", "a", "", { a: work({ critic: { maxRevisions: 2 } }) }), 3 + 3 * 2],
  [wired("sequential", "a", "", { a: work({ tools: ["github/*"], maxIterations: 3 }) }), 5],
  [after({ each: "a.rows", maxItems: 7, ...loopTo("a", 3) }), 3 * (2 + 7) + 1],
  [wired("supervisor", "sab", "sa sb"), 4],
  [{ ...wired("peer", "ab", "ab"), limits: { peerCalls: 2 } }, 3 * 17],
])("the most calls of protocol %#", (keys, calls) => {
  expect(mostModelCalls(protocolOf(keys))).toBe(calls);
});

test("a preview shows an item's place, a later pass, and a tool's arguments", () => {
  expect(preview(protocolOf(after({ each: "a.rows", prompt: "{{index}} {{item.id}}" })), "b", {}).prompt).toBe(
    "<index> <item.id>",
  );
  const { prompt, again } = preview(protocolOf(after(loopTo("a"))), "a", {});
  expect([prompt.includes("[b]"), again.prompt.includes("[b]")]).toEqual([false, true]);
  const tool = { type: "tool", tool: "github/find", arguments: { q: "is:{{input.state}}" } };
  expect(
    preview(protocolOf({ inputs: { state: "string" }, nodes: { tool } }), "tool", { state: "open" }).values,
  ).toEqual({ q: "is:open" });
});
