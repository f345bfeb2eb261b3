import fc from "fast-check";
import { expect, test } from "vitest";
import { withNodeText } from "../../../lib/clients/console/protocol/source-edit.ts";
import { readDocument } from "../../../lib/protocol/document.ts";

const around = (node: string) =>
  `# Top\nname:   p\nnodes:\n  z: &z { prompt: &p shared }\n  a:${node}\n\n  # Next\n  b: {prompt:  'x'}\n`;

const EDITS = [
  ["a plain value", "\n    prompt: old   # why", "new", "\n    prompt: new   # why"],
  ["a quoted value", "\n    prompt: 'old'", "new", "\n    prompt: 'new'"],
  ["a value that needs quotes", "\n    prompt: old", "{{previous}}", '\n    prompt: "{{previous}}"'],
  ["a value that gains a line", "\n    prompt: old # $& why", "1\n2", "\n    prompt: |- # $& why\n      1\n      2"],
  ["a block", "\n    prompt: | # why\n      old\n      # kept?", "new\n", "\n    prompt: | # why\n      new"],
  ["an empty value", "\n    prompt:\n    system: s", "new", "\n    prompt: new\n    system: s"],
  ["an empty value with a comment", "\n    prompt: # why", "new", "\n    prompt: new # why"],
  ["an alias", "\n    prompt: *p", "new", "\n    prompt: new"],
  ["a new key", "\n    label: A # why\n    lead: true", "new", "\n    label: A # why\n    prompt: new\n    lead: true"],
  ["a new key beside a merge", "\n    <<: *z", "new", "\n    prompt: new\n    <<: *z"],
  ["a flow map", " { prompt: old, lead: true }", "1, 2", ' { prompt: "1, 2", lead: true }'],
  ["a new key in JSON", ' {"lead": true}', "new", ' {"prompt": "new", "lead": true}'],
  ["an empty map", " {}", "new", ' {"prompt": "new"}'],
  ["an aliased node", " *z", "new", ' { <<: *z, prompt: "new" }'],
] as const;

test.each(EDITS)("editing %s changes nothing else in the text", (_, before, text, after) => {
  expect(withNodeText(around(before), "a", "prompt", text)).toBe(around(after));
});

test("whatever is typed, the server reads exactly that, and the rest as it was", () => {
  const unit = fc.constantFrom(..."ab \n\t#:-'\"\\{}[]|>&*$é\u2028\u0085", "{{previous}}", "---", "true");
  const nodes = fc.constantFrom(...EDITS.map(([, node]) => node), "\n    prompt: >\n      old\n        # deep");
  fc.assert(
    fc.property(nodes, fc.string({ unit, minLength: 1 }), (node, text) => {
      const edited = withNodeText(around(node), "a", "prompt", text) ?? "";
      const { value } = readDocument(around(node)) as { value: { nodes: { a: object } } };
      const nodes = { ...value.nodes, a: { ...value.nodes.a, prompt: text } };
      expect(readDocument(edited)).toEqual(expect.objectContaining({ value: { ...value, nodes } }));
      expect(edited).toMatch(/^# Top\nname: {3}p\n.*\n\n {2}# Next\n {2}b: \{prompt: {2}'x'\}\n$/s);
    }),
    { seed: 1, numRuns: 500, examples: [[EDITS[0][1], "\u2028a"]] },
  );
});

const SHARED = [
  [
    "a plain value",
    "  a:\n    prompt: &p old # why\n  b:\n    prompt: *p\n  c: { critic: { prompt: *p } }\n",
    "  a:\n    prompt: new # why\n  b:\n    prompt: &p old\n  c: { critic: { prompt: *p } }\n",
  ],
  [
    "a block",
    "  a:\n    prompt: &p |\n      one\n      two\n  b:\n    critic:\n      prompt: *p\n",
    "  a:\n    prompt: |-\n      new\n  b:\n    critic:\n      prompt: &p |\n        one\n        two\n",
  ],
  [
    "a block whose alias is in brackets",
    "  a:\n    prompt: &p |\n      one\n  b: { prompt: *p }\n",
    '  a:\n    prompt: |-\n      new\n  b: { prompt: &p "one\\n" }\n',
  ],
  [
    "a node",
    "  a: &a\n    prompt: |\n      old\n  b: *a\n  c: { <<: *a, label: C }\n",
    "  a:\n    prompt: new\n    <<: &a\n      prompt: |\n        old\n  b: *a\n  c: { <<: *a, label: C }\n",
  ],
  ["a node in brackets", "  a: &a { label: A }\n  b: *a\n", '  a: { prompt: "new", <<: &a { label: A } }\n  b: *a\n'],
  ["a value that has no alias", "  a:\n    prompt: &p old\n", "  a:\n    prompt: &p new\n"],
  [
    "a node whose aliases have their own",
    "  a: &a\n    prompt: old\n  b: { <<: *a, prompt: own }\n",
    "  a: &a\n    prompt: new\n  b: { <<: *a, prompt: own }\n",
  ],
];

test.each(SHARED)("editing %s with an anchor leaves its aliases as they read", (_, before, after) => {
  expect(withNodeText(`nodes:\n${before}`, "a", "prompt", "new")).toBe(`nodes:\n${after}`);
});

test("an edit that can't be kept from an alias is refused", () => {
  expect(withNodeText("nodes: &all\n  a: { prompt: old }\ncopy: *all\n", "a", "prompt", "new")).toBeUndefined();
});

test("text that is not YAML, or a node that is no map, is left alone", () => {
  expect(withNodeText("nodes: [", "a", "prompt", "new")).toBeUndefined();
  expect(withNodeText(around(" 3"), "a", "prompt", "new")).toBeUndefined();
});
