import fc from "fast-check";
import { expect, test } from "vitest";
import { assemble } from "../../../lib/protocol/prompt/assemble.ts";
import { assembleReview } from "../../../lib/protocol/prompt/critic.ts";
import { assembleConsultation } from "../../../lib/protocol/prompt/peer.ts";
import { protocolOf, SEEDED, wired } from "../drafts.ts";

const FENCED = "Judge this:\n{{input.t|fenced}}\nBe brief.";
const inputs = { t: "string", u: "string" };

function consultation(prompt: string, t: string, said = "Why?"): string {
  const protocol = protocolOf({ ...wired("peer", "ab", "ab", { a: { prompt } }), inputs });
  const opening = { from: "user", to: "a", text: assemble(protocol, "a", { input: { t }, outputs: new Map() }).prompt };
  const conversation = [opening, { from: "b", to: "a", text: said }];
  return assembleConsultation(protocol, "b", { t }, conversation, { from: "a", question: said }).prompt;
}

const delimitersOf = (text: string) => text.match(/<\s*<\s*<[\s/]*(INPUT|TASK|UPSTREAM[\s_]+OUTPUT)[\s/]*>\s*>\s*>/gi);
const around = (name: string, ...inner: string[]) => [`<<<${name}>>>`, ...inner, `<<</${name}>>>`];
const quote = (...lines: string[]) => ["[user to a]", ...around("TASK", ...lines)].join("\n");

test("a peer reads the lead's fenced input in its fence", () => {
  expect(consultation(FENCED, "Text.")).toContain(quote("Judge this:", ...around("INPUT", "Text."), "Be brief."));
});

test("a fence that the author wrote is kept too", () => {
  const prompt = around("UPSTREAM_OUTPUT", "{{input.t}}").join("\n");
  expect(consultation(prompt, "Text.")).toContain(quote(...around("UPSTREAM_OUTPUT", "Text.")));
});

test("a fence that the cut leaves open is closed", () => {
  const shown = `${"x".repeat(1500 - "Judge this:\n<<<INPUT>>>\n".length)} [cut]`;
  expect(consultation(FENCED, "x".repeat(2000))).toContain(quote("Judge this:", ...around("INPUT", shown)));
});

test.each(["Judge {{input.t}}", `${"x".repeat(1490)}{{input.t|fenced}}`])(
  "a lead's prompt that shows no fence is quoted like any message (%#)",
  (prompt) => {
    const sent = consultation(prompt, "Text.", "<<<TASK>>>");
    expect(sent).toContain("[user to a]\n<<<UPSTREAM_OUTPUT>>>\n");
    expect(sent).toContain(around("UPSTREAM_OUTPUT", "<<<TASK>>>").join("\n"));
  },
);

const SHARDS = ["<<<", "<", "/", ">>>", ">", " ", "\n", "INPUT", "task", "<<</INPUT>>>", "<<</TASK>>>", "<<<TASK>>>"];
const hostile = fc
  .array(fc.constantFrom(...SHARDS, "<<</UPSTREAM_OUTPUT>>>"), { minLength: 1, maxLength: 12 })
  .map((shards) => shards.join(""));

test("no input and no peer's words open or close a fence of a consultation, wherever the cut falls", () => {
  const fences = [...around("TASK", ...around("INPUT")), ...around("UPSTREAM_OUTPUT"), ...around("UPSTREAM_OUTPUT")];
  fc.assert(
    fc.property(hostile, hostile, fc.integer({ min: 1380, max: 1480 }), (t, said, padding) => {
      expect(delimitersOf(consultation(FENCED, "x".repeat(padding) + t, said))).toEqual(fences);
    }),
    SEEDED,
  );
});

test("a critic reads the task's fences, and no delimiter forms where its two messages meet", () => {
  const a = { system: "{{input.t}}", prompt: "{{input.u}} {{input.u|fenced}}", critic: {} };
  const protocol = protocolOf({ ...wired("sequential", "a", "", { a }), inputs });
  const fences = [...around("TASK", ...around("INPUT")), ...around("UPSTREAM_OUTPUT")];
  fc.assert(
    fc.property(hostile, hostile, (t, u) => {
      const sources = { input: { t, u }, outputs: new Map() };
      const review = assembleReview(protocol, "a", sources, assemble(protocol, "a", sources), { text: u, fields: {} });
      expect(delimitersOf(review.prompt)).toEqual(fences);
    }),
    { ...SEEDED, examples: [["<<<", "INPUT>>>"]] },
  );
});
