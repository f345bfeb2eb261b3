import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { differences, fingerprintOf, partsOf, WORDING_VERSION } from "../../../lib/experiment/design/fingerprint.ts";
import type { Pin } from "../../../lib/protocol/catalog/dataset-pins.ts";
import { sha256 } from "../../../lib/store/hash.ts";
import { agents, protocolOf, SEEDED, wired } from "../../protocol/drafts.ts";
import { TEAM } from "./designs.ts";

type Keys = Record<string, unknown>;
const parts = (keys: Keys, pins: Pin[] = [], input: Keys = {}) =>
  partsOf(protocolOf({ ...TEAM, ...keys }), pins, input);
const withA = (keys: Keys) => ({ nodes: { ...TEAM.nodes, a: { ...TEAM.nodes.a, ...keys } } });

test.each([
  { name: "other" },
  withA({ model: "openai/gpt-5-mini", label: "a", maxIterations: 15, settings: {} }),
  withA({ critic: { enabled: false, prompt: "Check." } }),
  withA({ settings: { structured: false } }),
  withA({ lead: true, description: "Unread in a chain" }),
  { supervisor: { maxConcurrency: 2 }, limits: { peerCalls: 1 } },
])("what cannot change an answer keeps the fingerprint (%#)", (keys) => {
  expect(parts(keys)).toEqual(parts({}));
});

test.each([
  [{ strategy: "pipeline" }, ["strategy"]],
  [withA({ prompt: "Other." }), ["nodes.a.prompt"]],
  [withA({ settings: { seed: 0 } }), ["nodes.a.settings"]],
  [withA({ settings: { topP: 0.5 } }), ["nodes.a.settings"]],
  [withA({ settings: { stop: ["END"] } }), ["nodes.a.settings"]],
  [withA({ settings: { structured: true } }), ["nodes.a.settings"]],
  [withA({ critic: {} }), ["nodes.a.critic"]],
  [withA({ output: { quality: TEAM.nodes.a.output.quality, rows: "integer" } }), ["nodes.a.output"]],
  [{ model: "openai/gpt-5" }, ["nodes.a.model", "nodes.b.model"]],
  [{ nodes: { b: TEAM.nodes.b, a: TEAM.nodes.a } }, ["nodes"]],
  [{ nodes: { ...TEAM.nodes, ...agents("c") }, edges: [["a", "b", "c"]] }, ["edges", "nodes", "nodes.c"]],
  [{ limits: { costUsd: 1 } }, ["limits.costUsd"]],
])("what can change an answer is named (%#)", (keys, paths) => {
  expect(differences(parts({}), parts(keys))).toEqual(paths);
  expect(fingerprintOf(parts(keys))).not.toBe(fingerprintOf(parts({})));
});

test.each([
  ["peer", { a: { prompt: "{{input.t|fenced}}" } }, ["wording"]],
  ["peer", { a: { prompt: "<<<INPUT>>>{{input.t}}<<</INPUT>>>" } }, ["wording"]],
  ["peer", { a: { prompt: "{{input.t}}", system: "{{input.t|fenced}}" } }, []],
  ["peer", { a: { prompt: `${"x".repeat(1490)}{{input.t|fenced}}` } }, []],
  ["peer", { b: { prompt: "{{input.t|fenced}}" } }, []],
  ["sequential", { a: { prompt: "{{input.t|fenced}}" } }, []],
])("the first release's results are stale only where peers are now shown a fence (%#)", (strategy, nodes, paths) => {
  const now = parts({ ...wired(strategy, "ab", "ab", nodes), inputs: { t: "string" } });
  expect(differences({ ...now, wording: sha256("1").slice(0, 12) }, now)).toEqual(paths);
});

test("edges count by their links and order, not by how they are written", () => {
  expect(parts(wired("pipeline", "abc", "abc"))).toEqual(parts(wired("pipeline", "abc", "ab bc")));
  expect(parts(wired("pipeline", "abc", "ac bc"))).not.toEqual(parts(wired("pipeline", "abc", "bc ac")));
});

test("a dataset counts by content, and a stage plan with it", () => {
  const pin = (version: number, hash: string): Pin => {
    const table = { rows: { train: 1 }, columns: [], train: { blob: `v${version}`, sha256: hash } };
    return { name: "cohort", version, table, dictionary: {} };
  };
  const keys = withA({ datasets: ["cohort"] });
  const before = parts(keys, [pin(1, "x")]);
  expect(parts({ ...keys, stages: "tabular_ml" }, [pin(2, "x")])).toEqual(before);
  expect(differences(before, parts({ ...keys, stages: [{ id: "s" }] }, [pin(2, "y")]))).toEqual([
    "datasets.cohort",
    "stages",
  ]);
});

test("a fixed input counts by value, as a default does", () => {
  const inputs = { q: { type: "string", default: "x" } };
  expect(parts({ inputs }, [], { q: "x" })).toEqual(parts({ inputs }));
  expect(differences(parts({ inputs }), parts({ inputs }, [], { q: "y" }))).toEqual(["inputs.q"]);
});

test("fingerprints are equal exactly when prompts are, in whatever order the parts are stored", () => {
  const prompt = fc.string({ unit: fc.constantFrom("a", " ", '"'), maxLength: 2 });
  fc.assert(
    fc.property(prompt, prompt, (one, other) => {
      const reversed = Object.fromEntries(Object.entries(parts(withA({ prompt: other }))).reverse());
      expect(fingerprintOf(reversed)).toMatch(/^[0-9a-f]{16}$/);
      expect(fingerprintOf(parts(withA({ prompt: one }))) === fingerprintOf(reversed)).toBe(one === other);
    }),
    SEEDED,
  );
});

test("a stored fingerprint keeps its meaning", () => {
  expect(fingerprintOf({ ...parts({}), wording: "" })).toMatchInlineSnapshot(`"b638dada2e5c6675"`);
});

/**
 * The hashes of the golden prompts at each version, from 1, by folder. Append a version, or add a folder of new prompts
 * to the last; never edit a hash.
 */
const WORDINGS = [{ ".": "74c0e55bca814f9e", park: "e48f6b762735a2d2" }];

/** No experiment runs a backlog, so no result rests on its prompts. */
const UNMEASURED = "backlog";

test("the golden prompts change only together with WORDING_VERSION", () => {
  const root = fileURLToPath(new URL("../../fixtures/golden/", import.meta.url));
  const files = readdirSync(root, { recursive: true }).filter(
    (file) => file.endsWith(".txt") && dirname(file) !== UNMEASURED,
  );
  const hashes = [...new Set(files.map(dirname))].map((folder) => {
    const names = files.filter((file) => dirname(file) === folder).sort();
    const texts = names.map((name) => readFileSync(join(root, name), "utf8"));
    return [folder, sha256(texts.join("\0")).slice(0, 16)];
  });
  expect(WORDINGS).toHaveLength(WORDING_VERSION);
  expect(Object.fromEntries(hashes), "raise WORDING_VERSION, and append these hashes").toEqual(WORDINGS.at(-1));
});
