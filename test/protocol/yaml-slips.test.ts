import fc from "fast-check";
import { expect, test } from "vitest";
import { readDocument } from "../../lib/protocol/document.ts";
import { validateProtocol } from "../../lib/protocol/validate.ts";
import { CONTEXT, SEEDED } from "./drafts.ts";

const LINE_ENDS = ["\n", "\r\n", "\r"];

/** As `line:column message`. */
function problemsIn(text: string): string[] {
  const read = readDocument(text);
  const problems = read.ok ? read.locate(validateProtocol(read.value, CONTEXT).problems) : read.problems;
  return problems.map(({ line, column, message }) => `${line}:${column} ${message.replace("is not valid YAML: ", "")}`);
}

/** The node's own lines start at line 4. */
const around = (node: string) => `name: p\nnodes:\n  a:\n${node}\n  b:\n    prompt: Go.\n`;

test.each([
  ["    label: A\n     prompt: x", "5:6 this line is indented by 5 spaces; line it up with line 4 (4 spaces)"],
  ["     prompt: x\n    label: A", "4:6 this line is indented by 5 spaces; make it 4"],
  ["   prompt: x\n    label: A", "4:4 this line is indented by 3 spaces; make it 4"],
  [
    "    label: A\n\n    # Why\n   prompt: x",
    "7:4 this line is indented by 3 spaces; line it up with line 3 (2 spaces) or line 4 (4 spaces)",
  ],
  [
    "    system: |\n      s\n     prompt: x",
    "6:6 this line is indented by 5 spaces; line it up with line 4 (4 spaces)",
  ],
  ["    prompt: |\n      one\n     two", "6:6 this line is indented by 5 spaces; line it up with line 5 (6 spaces)"],
  ["    prompt: |\n       one\n      two", "5:8 this line is indented by 7 spaces; make it 6"],
  ["    stages:\n       - id: a\n        goal: b", "5:8 this line is indented by 7 spaces; make it 6"],
  [
    "    label: A\n      prompt: |\n      x",
    "5:7 this line is indented by 6 spaces; line it up with line 4 (4 spaces)",
  ],
  ["    label: A\n    prompt |\n      Do it\n      Topic: {{input.q}}", "5:5 this line needs a colon after its key"],
  ["    tools:\n      - t.a\n    - t.b", "6:5 this line is indented by 4 spaces; line it up with line 5 (6 spaces)"],
  [
    "    prompt: |\n      one\n    two",
    "6:5 this line needs a colon after its key, or more indentation if it belongs to the text above",
  ],
  ["    label: A\n\tprompt: x", "5:1 this line is indented with a tab; use spaces"],
  ["    prompt: |\n\ttext", "5:1 this line is indented with a tab; use spaces"],
  ["    label A\n    prompt: x", "4:5 this line needs a colon after its key"],
  ["    label: A\n    prompt x", "5:5 this line needs a colon after its key"],
  ["    label: A\n    prompt:x", "5:5 put a space after the colon"],
  ["    label:\u00a0A\n    prompt: x", "4:11 this is a no-break space; type a plain one"],
  ['    prompt: "one\n      two\n    label: "A"', "4:13 this quote is never closed"],
  ["    prompt: 'it's here'", "4:13 text goes on after its closing quote; quote all of it, with '' for one inside"],
  ["    tools: [t.a,\n      t.b\n    prompt: x", "4:12 this [ is never closed"],
  ["    prompt: Answer this: why?", "4:24 quote text that holds a colon, or write it as a block after |"],
  ["    prompt: {{input.q}} Answer it.", "4:13 quote text that starts with {{"],
  ["    prompt: {{input.q}}", "4:14 a key must be plain text; quote text that starts with {{"],
  ["    critic: { prompt: Check {{input.q}} }", "4:29 quote text that holds {{ inside brackets"],
  ["    prompt: x\n    label: A\n    prompt: y", '6:5 duplicate key "prompt"'],
])("the slip in %j is marked where it is, in plain words", (node, expected) => {
  for (const end of LINE_ENDS) expect(problemsIn(around(node).replaceAll("\n", end))).toEqual([expected]);
});

test("a node's only key, which without its colon is valid YAML, is marked too", () => {
  expect(problemsIn(around("    prompt Go."))).toContainEqual(expect.stringMatching(/^4:5 must be an object/));
});

test("a slip in JSON is marked where it is", () => {
  expect(problemsIn('{\n  "a": "x,\n  "b": "y"\n}')).toEqual(["2:8 this quote is never closed"]);
  expect(problemsIn('{\n  "a": [1,\n  "b": 2\n}')).toEqual(["2:8 this [ is never closed"]);
  expect(problemsIn('{\n  "a": "x"\n  "b": "y"\n}')).toEqual([expect.stringMatching(/^3:.*Missing ,/)]);
});

const VALUES = [
  [" Go on."],
  [' "Go: on."'],
  [" 'Go.' # why"],
  [" [x, y]"],
  [" |", "One: 1", "", "two"],
  [" >-", "one"],
];
const SLIPS: Record<string, (line: string) => string> = {
  "indented by": (line) => ` ${line}`,
  "is indented": (line) => line.slice(1),
  "with a tab": (line) => line.replace(/^ +/, "\t"),
  "needs a colon": (line) => line.replace(":", ""),
  "never closed": (line) => line.replace(/:.*/, ': "Go on.'),
  "starts with {{": (line) => line.replace(/:.*/, ": {{input.q}} Go on."),
};

test("one slip on any key of any protocol is marked on that key's line", () => {
  const entry = fc.record({ value: fc.constantFrom(...VALUES), gap: fc.constantFrom([], [""], ["# Note"]) });
  const nodes = fc.array(fc.array(entry, { minLength: 2, maxLength: 4 }), { minLength: 2, maxLength: 3 });
  const slips = fc.constantFrom(...Object.entries(SLIPS));
  const layout = fc.record({ step: fc.constantFrom("  ", "    "), end: fc.constantFrom(...LINE_ENDS) });
  fc.assert(
    fc.property(nodes, slips, fc.nat(), layout, (nodes, [words, slip], pick, { step, end }) => {
      const lines = ["name: p", "nodes:"];
      for (const [id, entries] of nodes.entries()) {
        lines.push(`${step}n${id}:`);
        for (const [key, { value, gap }] of entries.entries()) {
          const [head, ...block] = value;
          lines.push(...gap, `${step.repeat(2)}k${key}:${head}`, ...block.map((text) => text && step.repeat(3) + text));
        }
      }
      const keys = [...lines.keys()].filter((at) => /^ +[nk]\d:/.test(lines[at]));
      const at = keys[pick % keys.length];
      const text = lines.with(at, slip(lines[at])).join(end);
      fc.pre(!readDocument(text).ok);
      const [problem] = problemsIn(text);
      expect(problem, text).toMatch(new RegExp(`^${at + 1}:`));
      expect(problem, text).toContain(words);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("a bad reference is marked at its own line and column, in a text of any style", () => {
  const blocks = ["|", "|-", "|+", ">", ">-", ">+", "|2", "&p | # {{input.gone}}", "!!str >2-"];
  const styles = [...blocks.map((header) => [header, ""]), ["Go", ""], ['"Go \\"on\\"', '"'], ["'It''s", "'"]];
  const filler = fc.array(fc.constantFrom("Words.", "", "  Deeper { and }", "é😀 {{input.q}}"), { maxLength: 45 });
  const bad = fc.constantFrom("{{input.gone}}", "{{ node:gone }}", "{{input.q|loud}}", "{{input.q");
  const ends = fc.constantFrom(...LINE_ENDS);
  fc.assert(
    fc.property(fc.constantFrom(...styles), filler, bad, ends, ([opening, closing], before, reference, end) => {
      const text = ["First.", ...before, `See ${reference}`, `Last.${closing}`].map((line) => line && `      ${line}`);
      const lines = ["name: p", "inputs: { q: string }", "nodes:", "  a:", `    prompt: ${opening}`, ...text];
      const found = problemsIn(lines.join(end)).filter((problem) => !problem.includes("name a model"));
      expect(found.map((problem) => problem.split(" ")[0])).toEqual([`${lines.length - 1}:11`]);
    }),
    SEEDED,
  );
});

test("a reference among escaped braces is marked at its key, and never at another reference", () => {
  const [problem] = problemsIn('name: p\nnodes:\n  a:\n    prompt: "\\x7b\n      {{input.gone}}"\n');
  expect(problem).toMatch(/^4:5 .*"gone"/);
});
