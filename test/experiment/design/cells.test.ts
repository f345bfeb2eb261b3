import fc from "fast-check";
import { expect, test } from "vitest";
import { valueAt } from "../../../lib/base/json.ts";
import { applyLevels, cellsOf } from "../../../lib/experiment/design/cells.ts";
import { protocolOf, SEEDED } from "../../protocol/drafts.ts";
import { BASE, bound, experimentOf } from "./designs.ts";

function valuesAt(path: string, factors: object, base = BASE): unknown[] {
  const experiment = experimentOf({ factors });
  return cellsOf(experiment).map((cell) => valueAt(applyLevels(base, experiment, cell).document, path.split(".")));
}

test("cells are the cross product, reference levels first; no factors is one cell", () => {
  const factors = { model: bound("model", "o/mini", "o/gpt-5"), critic: bound("x", false, true) };
  expect(cellsOf(experimentOf({ factors })).map(({ label }) => label)).toEqual([
    "critic_false__model_mini",
    "critic_true__model_mini",
    "critic_false__model_gpt-5",
    "critic_true__model_gpt-5",
  ]);
  expect(cellsOf(experimentOf({}))).toEqual([{ label: "base", levels: {} }]);
});

test("cell labels never collide, and fit a tag", () => {
  const unit = fc.constantFrom("_", "__b_", "x", "%5F", "x".repeat(20));
  const labels = fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(labels, fc.constantFrom("c", "c".repeat(64)), (names, last) => {
      const factor = bound("model", ...names.map((label) => ({ label, value: 1 })));
      const cells = cellsOf(experimentOf({ factors: { a: factor, b: factor, [last]: factor } }));
      expect(new Set(cells.map(({ label }) => label)).size).toBe(names.length ** 3);
      expect(cells.every(({ label }) => label.length <= 256)).toBe(true);
    }),
    SEEDED,
  );
  const factors = { a: bound("x", "x__b_y", "x"), b: bound("y", "z", "y__b_z") };
  expect(new Set(cellsOf(experimentOf({ factors })).map(({ label }) => label)).size).toBe(4);
});

test("a level changes a copy, and never a prototype", () => {
  const before = structuredClone(BASE);
  valuesAt("model", { f: bound("constructor.prototype.polluted", 1), g: bound("nodes.a.settings.temperature", 1) });
  expect(BASE).toEqual(before);
  expect("polluted" in {}).toBe(false);
});

test("a null level removes its key, and no other factor brings it back", () => {
  const factors = { m: bound("nodes.a.critic.model", "o/x"), c: bound("nodes.a.critic", null, { prompt: "Check." }) };
  expect(valuesAt("nodes.a.critic", factors)).toEqual([undefined, { prompt: "Check.", model: "o/x" }]);
});

test("indexes mean what they do in the protocol, however many items are removed", () => {
  const base = protocolOf({ nodes: { a: { tools: ["g/x", "g/y", "g/z"] } } });
  const factors = { x: bound("nodes.a.tools.0", null), y: bound("nodes.a.tools.1", null) };
  expect(valuesAt("nodes.a.tools", factors, base)).toEqual([["g/z"]]);
});
