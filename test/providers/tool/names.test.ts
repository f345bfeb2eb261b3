import fc from "fast-check";
import { expect, test } from "vitest";
import { toolNames } from "../../../lib/providers/tool/names.ts";

const LEGAL = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;
const NONE = new Set<string>();
const on = (connection: string, ...tools: string[]) => tools.map((tool) => ({ connection, tool }));

const name = fc.oneof(
  fc.string({ unit: fc.constantFrom("a", "_", ".", "1"), maxLength: 3 }),
  fc.string({ unit: "binary" }),
  fc.nat(8).map((extra) => "x".repeat(60 + extra)),
);
const tools = fc.uniqueArray(fc.record({ connection: fc.constantFrom("a", "a_a", "1.b"), tool: name }), {
  selector: (id) => JSON.stringify([id.connection, id.tool]),
  maxLength: 30,
  size: "max",
});

test("names are legal, distinct, unreserved and independent of order, and a tool keeps its own where it can", () => {
  const property = fc.property(tools, fc.array(name), (ids, reserved) => {
    const names = toolNames(ids, new Set(reserved));

    expect(names.filter((given) => !LEGAL.test(given) || reserved.includes(given))).toEqual([]);
    expect(new Set(names).size).toBe(ids.length);
    expect(toolNames(ids.toReversed(), new Set(reserved))).toEqual(names.toReversed());
    for (const [index, { tool }] of ids.entries()) {
      const isFree = ids.filter((id) => id.tool === tool).length === 1 && !reserved.includes(tool);
      if (isFree && LEGAL.test(tool)) expect(names[index]).toBe(tool);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test("a 67-character name, and a.b beside a_b, get readable names of their own", () => {
  expect(toolNames(on("docs", "x".repeat(67), "a.b", "a_b"), NONE)).toEqual([
    expect.stringMatching(/^x{55}_[0-9a-f]{8}$/),
    expect.stringMatching(/^a_b_[0-9a-f]{8}$/),
    "a_b",
  ]);
});

test("two tools of one name are told apart by their connections", () => {
  expect(toolNames([...on("docs", "search"), ...on("web", "search")], NONE)).toEqual([
    expect.stringMatching(/^docs_search_/),
    expect.stringMatching(/^web_search_/),
  ]);
});

test("a made-up name gives way to a tool that really has it, and to a reserved one", () => {
  const [madeUp = ""] = toolNames(on("docs", "a.b"), NONE);

  expect(toolNames(on("docs", "a.b", madeUp), NONE).indexOf(madeUp)).toBe(1);
  expect(toolNames(on("docs", "a.b"), new Set([madeUp]))).not.toContain(madeUp);
});
