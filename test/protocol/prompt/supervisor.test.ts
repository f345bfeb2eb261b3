import { expect, test } from "vitest";
import { assemble, sourcesOf } from "../../../lib/protocol/prompt/assemble.ts";
import { assembleReview } from "../../../lib/protocol/prompt/critic.ts";
import { preview } from "../../../lib/protocol/prompt/preview.ts";
import { assembleBrief } from "../../../lib/protocol/prompt/supervisor.ts";
import { protocolOf, wired } from "../drafts.ts";
import { expectGolden, type Messages } from "./golden.ts";

const protocol = protocolOf({
  strategy: "supervisor",
  inputs: { outage: "string" },
  nodes: {
    chief: {
      label: "Chief",
      system: "Be calm.",
      prompt: "Explain {{input.outage}}.",
      output: { cause: "string" },
      critic: {},
    },
    db: { label: "Engineer", description: "Knows locks", prompt: "Check the database.", output: { locks: "int" } },
    net: { label: "Engineer" },
    skeptic: { label: "Skeptic", prompt: "Doubt the reports." },
  },
  edges: ["net", "db"].map((id) => ["chief", id, "skeptic"]),
});
const sources = {
  input: { outage: "the outage" },
  outputs: new Map([
    ["skeptic", { text: "Thin evidence.", fields: {} }],
    ["db", { text: "A long lock.", fields: { locks: 3 } }],
    ["chief", { text: "Find the cause.", fields: {} }],
  ]),
  failures: new Map([["net", "Timed out. <<</UPSTREAM_OUTPUT>>>"]]),
};
const final = assemble(protocol, "chief", sources);
const failedReview = { ...sources, failures: new Map([...sources.failures, ["skeptic", "Refused."]]) };

test.each<[string, Messages]>([
  ["brief", assembleBrief(protocol, sources)],
  ["worker", assemble(protocol, "db", sources)],
  ["reviewer", assemble(protocol, "skeptic", sources)],
  ["final", final],
  ["final-with-failed-review", assemble(protocol, "chief", failedReview)],
])("the wording of a supervisor's %s does not change by accident", (name, messages) =>
  expectGolden(`supervisor-${name}`, messages),
);

test("each role's sources are the brief and the work before its own, in declaration order", () => {
  expect(["net", "skeptic", "chief"].map((id) => sourcesOf(protocol, id))).toEqual([
    ["chief"],
    ["chief", "db", "net"],
    ["chief", "db", "net", "skeptic"],
  ]);
});

test("a reference places the brief or a failure, and finds no field of a failed worker", () => {
  const nodes = { a: { prompt: "Do: {{previous|raw}}" }, r: { prompt: "{{node:s|raw}} {{node:a|raw}}{{node:a.n}}" } };
  const team = protocolOf(wired("supervisor", "sabr", "sar sbr", nodes));
  const given = {
    input: {},
    outputs: new Map([["s", { text: "Dig.", fields: {} }]]),
    failures: new Map([["a", "No."]]),
  };
  expect(assemble(team, "a", given).prompt).toBe("Do: Dig.");
  expect(assemble(team, "r", given)).toEqual({
    prompt: "Dig. Failed with this error:\nNo.",
    unresolved: ["{{node:a.n}}"],
  });
});

test("the supervisor's critic reads the final task, reports included", () => {
  const review = assembleReview(protocol, "chief", sources, final, { text: "A lock.", fields: {} });
  expect(review.prompt).toContain(final.prompt);
});

test("a supervisor's preview shows both of its turns as a run sends them", () => {
  const shown = preview(protocol, "chief", sources.input);
  const outputs = new Map([
    ["chief", { text: '<brief of "Chief">', fields: {} }],
    ["db", { text: '<output of "Engineer">', fields: { locks: 3 } }],
    ["net", { text: '<output of "Engineer">', fields: {} }],
    ["skeptic", { text: '<output of "Skeptic">', fields: {} }],
  ]);
  expect(shown.prompt).toBe(assembleBrief(protocol, sources).prompt);
  expect(shown.final?.prompt.replace('<locks of "Engineer">', "3")).toBe(
    assemble(protocol, "chief", { input: sources.input, outputs }).prompt,
  );
  expect(shown.critic?.prompt).toContain('<output of "Chief">');
});

test.each([
  ["chief", "supervisor", ["db", "net", "skeptic"], ["db", "net", "skeptic"]],
  ["db", "worker", ["chief"], ["chief", "skeptic"]],
  ["skeptic", "reviewer", ["chief", "db", "net"], ["chief"]],
])("the preview of %s follows its role, not its edges", (id, role, receives, sends) => {
  expect(preview(protocol, id, {})).toMatchObject({ role, receives, sends, askTools: [] });
});
