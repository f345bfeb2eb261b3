import fc from "fast-check";
import { expect, test } from "vitest";
import { runSync } from "../../../lib/base/pace.ts";
import { applyLevels, cellProtocol, cellsOf } from "../../../lib/experiment/design/cells.ts";
import { type HashCache, partsOf } from "../../../lib/experiment/design/fingerprint.ts";
import { validateInSteps, validateProtocol } from "../../../lib/protocol/validate.ts";
import { CONTEXT, protocolOf, SEEDED } from "../../protocol/drafts.ts";
import { BASE, bound, experimentOf, TEAM } from "./designs.ts";

const CHANGES: [string, unknown][] = [
  ["strategy", "peer"],
  ["strategy", "pipeline"],
  ["strategy", "circle"],
  ["model", "openai/other"],
  ["modle", "openai/other"],
  ["edgs", []],
  ["settings.temperature", 0.5],
  ["limits.costUsd", 1],
  ["inputs.topic", { type: "string", default: "tea" }],
  ["inputs.topic.type", "text"],
  ["nodes.a", { prompt: "Anew.", critic: {} }],
  ["nodes.a.prompt", "Use {{node:b}}."],
  ["nodes.a.promt", "Misspelt."],
  ["nodes.a.settings.seed", 1],
  ["nodes.a.output.rows", null],
  ["nodes.a.output.quality.enum.0", null],
  ["nodes.b", null],
  ["nodes.b.prompt", "Use {{node:a.rows}}."],
  ["nodes.b.lead", true],
  ["nodes.c", { prompt: "Third." }],
  ["nodes.user", { prompt: "Reserved." }],
  ["nodes", { z: { prompt: "Alone." } }],
  ["edges", null],
  ["edges.0", ["b", "a"]],
  ["edges", [["a", "b", "c"]]],
  ["edges", [["a", "b", "a"]]],
];

const level = fc.array(fc.constantFrom(...CHANGES), { maxLength: 3 }).map((set) => ({ set: Object.fromEntries(set) }));
const designs = fc.tuple(level, level, level, level).map(([a, b, c, d]) => {
  return experimentOf({ factors: { x: { levels: { a, b } }, y: { levels: { c, d } } } });
});

test("a cell that shares parts with its protocol is judged and fingerprinted as a copy would be", () => {
  fc.assert(
    fc.property(designs, (experiment) => {
      const before = JSON.stringify([BASE, experiment]);
      const last: HashCache = new Map();
      for (const cell of cellsOf(experiment)) {
        const { document } = applyLevels(BASE, experiment, cell);
        const alone = validateProtocol(structuredClone(document), CONTEXT);
        // As text, since the order of keys counts for a revision.
        expect(JSON.stringify(validateProtocol(document, CONTEXT, BASE))).toBe(JSON.stringify(alone));
        expect(JSON.stringify(runSync(validateInSteps(document, CONTEXT)))).toBe(JSON.stringify(alone));
        if (!alone.protocol || alone.problems.length > 0) continue;
        expect(partsOf(cellProtocol({ base: BASE, experiment }, cell), [], {}, last)).toEqual(
          partsOf(alone.protocol, [], {}),
        );
      }
      expect(JSON.stringify([BASE, experiment])).toBe(before);
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test("a cell holds a copy of only the nodes that it changes", () => {
  const base = protocolOf(TEAM);
  const experiment = experimentOf({ factors: { words: bound("nodes.a.prompt", "Other.") } });
  const { nodes, edges } = cellProtocol({ base, experiment }, cellsOf(experiment)[0]);

  expect(nodes.a).toMatchObject({ prompt: "Other." });
  expect(nodes.b).toBe(base.nodes.b);
  expect(edges).toBe(base.edges);
});
