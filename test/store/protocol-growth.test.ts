import { expect, test } from "vitest";
import { z } from "zod";
import { fingerprintOf, partsOf } from "../../lib/experiment/design/fingerprint.ts";
import { withFingerprints } from "../../lib/experiment/fingerprints.ts";
import { needsFormat2 } from "../../lib/protocol/format.ts";
import { assemble } from "../../lib/protocol/prompt/assemble.ts";
import { protocolSchema } from "../../lib/protocol/schema.ts";
import { addRevision } from "../../lib/store/protocols.ts";
import { faults, protocolOf } from "../protocol/drafts.ts";
import {
  ADDED_KEYS,
  around,
  IGNORED_KEYS,
  PINS,
  RELEASED_KEYS,
  releasedDocuments,
  SAMPLES,
  STRATEGIES,
  sparseDocument,
} from "./protocol-keys.ts";

// The rules of docs/stored-formats.md for the keys of a protocol.

/** The path of each key that holds no keys of its own. A schema that holds itself is entered once. */
function leafKeys(schema: z.ZodType) {
  const root = z.toJSONSchema(schema, { io: "input" });
  const paths = new Set<string>();
  function walk(node, path: string[], entered: string[]) {
    if (typeof node !== "object") return;
    const { $ref, anyOf = [], oneOf = [], allOf = [], items, additionalProperties, properties = {} } = node;
    if ($ref && !entered.includes($ref)) walk(root.$defs[$ref.split("/").at(-1)], path, [...entered, $ref]);
    for (const option of [...anyOf, ...oneOf, ...allOf]) {
      walk(option, path.at(-2) === "nodes" ? ["nodes", option.properties.type.const] : path, entered);
    }
    for (const inner of [items, additionalProperties]) walk(inner, [...path, "*"], entered);
    for (const [key, inner] of Object.entries(properties)) {
      // A node's type is its place in the path.
      if (key !== "type" || path.at(-2) !== "nodes") paths.add([...path, key].join("."));
      walk(inner, [...path, key], entered);
    }
  }
  walk(root, [], []);
  return [...paths].filter((path) => ![...paths].some((other) => other.startsWith(`${path}.`)));
}

const contentOf = (protocol) => fingerprintOf(partsOf(protocol, PINS, {}));

test("every key of the protocol schema has a sample", () => {
  expect(leafKeys(protocolSchema).sort()).toEqual(Object.keys(SAMPLES).sort());
});

test("every key changes the fingerprint under some strategy, or is listed as ignored", () => {
  const isIgnored = (path: string) =>
    STRATEGIES.every((strategy) => new Set(around(path, strategy).map(contentOf)).size === 1);
  expect(Object.keys(SAMPLES).filter(isIgnored).sort()).toEqual(IGNORED_KEYS.toSorted());
});

test("a protocol is format 2 exactly when it has an added key", () => {
  const isFormat2 = (path: string) => needsFormat2(around(path, "pipeline")[1]);
  expect(Object.keys(SAMPLES).filter(isFormat2)).toEqual(Object.keys(ADDED_KEYS));
});

test("no added key is stored unless the file has it", () => {
  function pathsIn(value, path: string[]): string[] {
    if (typeof value !== "object") return [path.join(".")];
    const step = (key: string) => (/^(x|\d+)$/.test(key) ? "*" : key.replace("helper", "agent"));
    return [path.join("."), ...Object.entries(value).flatMap(([key, inner]) => pathsIn(inner, [...path, step(key)]))];
  }
  const isReleased = (path: string) =>
    /^nodes\.\w+\.type$/.test(path) ||
    Object.keys(RELEASED_KEYS).some((key) => `${key}.`.startsWith(`${path}.`) || path.startsWith(`${key}.*`));

  const stored = Object.entries(protocolSchema.parse(sparseDocument("pipeline"))).flatMap(([key, value]) =>
    pathsIn(value, [key]),
  );

  expect(stored).toContain("nodes.agent.critic.maxRevisions");
  expect(stored.filter((path) => !isReleased(path))).toEqual([]);
});

/** What the code of the first release, commit 5d451c9, computes for `releasedDocuments`. Never edit these. */
const PINNED = {
  sequential: [
    { hash: "157847820210277c33f47730f42d602285796de4729d630194a8cbfaa4bb2809", fingerprint: "ba90bbc262ea05e4" },
    { hash: "904661f98f347a6326f39e1b291dc797feadb19d358ffc31298ef9c7ea2e2014", fingerprint: "4d9d33b184ad034b" },
  ],
  pipeline: [
    { hash: "cbddb205c193b9787b41b67eb4608ab395d0b3f5d2e9b6ca8bcadb1f5e9d48cb", fingerprint: "664ff56c5bfe5913" },
    { hash: "1f6ec8d70b00e50ee83896208307549a8968c3de2dece3d80f4504a3ef50f33f", fingerprint: "fa40616d32aa4f42" },
  ],
  supervisor: [
    { hash: "fdab4b64828c64bfb65a6c13cf843902d599fff93e3de286722185017dfe92f5", fingerprint: "52ee85368e70c15d" },
    { hash: "8cb37549b8e94790559d12b55cabeb44846336293c75e448cd2b5e4c6994c8d5", fingerprint: "f574db81b664e4b9" },
  ],
  peer: [
    { hash: "7ad01b95f1672e66f35cd9fecabe29773bdfc9a4a513ca7a2880626dd623eceb", fingerprint: "c64d83f1c8fbce85" },
    { hash: "dd9627002335a9d327435ac8bb9193909e510a4efc7ac56206b5d400f3ba5a9f", fingerprint: "8f394c69e3aac9d2" },
  ],
};

test.each(STRATEGIES)(
  "an unchanged %s protocol keeps the release's revision hash and fingerprint",
  async (strategy) => {
    const computed = [];
    for (const protocol of releasedDocuments(strategy).map((document) => protocolSchema.parse(document))) {
      const [{ fingerprint }] = withFingerprints([{ label: "", content: contentOf(protocol) }], []);
      const table = { first: async () => undefined, create: async ({ hash }) => computed.push({ hash, fingerprint }) };
      await addRevision({ table, blobs: { put: async () => {} } }, "team", protocol, 1, {});
    }
    expect(computed).toEqual(PINNED[strategy]);
  },
);

test.each(["{{item}}", "{{ item }}", "{{item.name}}", "{{item|raw}}", "{{items}}", "{{index}}"])(
  "%s is valid, and is sent as written",
  (text) => {
    const keys = { nodes: { a: { system: text, prompt: text } } };
    expect(faults(keys)).toEqual([]);
    expect(assemble(protocolOf(keys), "a", { input: {}, outputs: new Map() })).toEqual({
      system: text,
      prompt: text,
      unresolved: [],
    });
  },
);
