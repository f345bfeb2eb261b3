import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { parseWith } from "../../../lib/base/problem.ts";
import { factorsOf } from "../../../lib/experiment/design/cells.ts";
import { experimentSchema } from "../../../lib/experiment/design/schema.ts";
import { SEEDED } from "../../protocol/drafts.ts";
import { bound, experimentOf } from "./designs.ts";

function faults(keys: object): string[] {
  const parsed = parseWith(experimentSchema, { protocol: "team", ...keys });
  return parsed.ok ? [] : parsed.problems.map(({ path, message }) => `${path}: ${message}`);
}

const values = fc.uniqueArray(fc.jsonValue({ maxDepth: 2 }), { minLength: 1, selector: (v) => JSON.stringify(v) });

test("any levels get distinct labels, and survive JSON in their order", () => {
  fc.assert(
    fc.property(values, (written) => {
      const levels = JSON.parse(JSON.stringify(written));
      const experiment = experimentOf({
        factors: { f: bound("model", ...levels), g: { levels: [{ set: {} }, { label: 1, set: { model: null } }] } },
      });
      expect(new Set(factorsOf(experiment)[0]?.levels).size).toBe(levels.length);
      expect(experimentSchema.parse(JSON.parse(JSON.stringify(experiment)))).toEqual(experiment);
    }),
    SEEDED,
  );
});

test.each([
  [[10, -1, 1, "1"], "10 -1 1 1-2"],
  [["openai/gpt-5", "azure/gpt-5"], "gpt-5 azure/gpt-5"],
  [[{ model: "openai/o3" }, { name: "n" }, { x: 1 }, null, ["a", "b"]], "o3 n level-3 none a+b"],
  [["<script>", "=1+1", ""], "<script> =1+1 level-3"],
  [["x", { label: "x", value: 2 }], "x-2 x"],
])("levels %j are labelled %s", (levels, labels) => {
  expect(factorsOf(experimentOf({ factors: { f: bound("model", ...levels) } }))[0]?.levels.join(" ")).toBe(labels);
});

test.each(["input", "output"] as const)("the schema converts to JSON Schema for %s", (io) => {
  expect(JSON.stringify(z.toJSONSchema(experimentSchema, { io }))).toContain("replicates");
});

const judge = { model: "openai/gpt-5", rubric: "Clear?" };
const many = (count: number, value: unknown) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, value]));

test.each([
  [{ replicate: 2 }, 'did you mean "replicates"'],
  [{ factors: { status: bound("model", 1) } }, "factors.status: every table"],
  [{ metrics: { costUsd: {} } }, "metrics.costUsd: every table"],
  [{ factors: { f: bound("model", 1) }, metrics: { f: {} } }, "a factor has this name"],
  [{ factors: { f: bound("model") } }, "factors.f.levels: must have 1 to"],
  [{ factors: { f: bound("model", 1, 1) } }, "factors.f.levels.1: repeats"],
  [{ factors: { f: { levels: [1] } } }, "has no `bind`"],
  [{ factors: { f: { levels: { x: { set: { "a b": 1 } } } } } }, "factors.f.levels.x.set.a b: must be a path"],
  [{ factors: { f: bound("__proto__.x", 1) } }, "cannot be used as a key"],
  [{ factors: many(9, bound("model", 1)) }, "at most 8"],
  [{ factors: many(7, bound("model", 1, 2, 3)) }, "2187 cells"],
  [{ factors: many(1, bound("model", 1, 2)), replicates: 50_001 }, "100002 runs"],
  [{ metrics: many(6, { judge }) }, "at most 5 judges"],
  [{ metrics: many(2, { primary: true }) }, "primary already"],
  [{ metrics: { m: { judge, equals: { column: "x" } } } }, "only one of"],
  [{ metrics: { m: { judge: { ...judge, scale: [5, 1] } } } }, "lowest first"],
  [{ metrics: { m: { bounds: [1, 1] } } }, "lowest first"],
  [{ metrics: { m: { bounds: [0] } } }, "null for an open end"],
  [{ metrics: { m: { judge, bounds: [0, 1] } } }, "a judge's bounds are its scale"],
])("a faulty experiment is refused with its place and reason (%#)", (keys, message) => {
  expect(faults(keys)).toEqual([expect.stringContaining(message)]);
});
