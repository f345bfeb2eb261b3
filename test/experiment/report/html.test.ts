import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { coverageSentences } from "../../../lib/experiment/report/coverage.ts";
import { findings } from "../../../lib/experiment/report/findings.ts";
import { reportHtml } from "../../../lib/experiment/report/html.ts";
import { interval, probability } from "../../../lib/experiment/report/numbers.ts";
import { analyze } from "../../../lib/experiment/stats/analyze.ts";
import type { Analysis, Effect } from "../../../lib/experiment/stats/schema.ts";

function analysisOf(levels: string[], { metric = "score", factor = "model", replicates = 4 } = {}): Analysis {
  const rows = levels.flatMap((level, at) =>
    ["off", "on"].flatMap((critic) =>
      Array.from({ length: replicates }, (_, n) => ({
        levels: { [factor]: level, critic },
        value: at + n / 10,
        costUsd: at + 1,
      })),
    ),
  );
  const factors = [
    { name: factor, levels },
    { name: "critic", levels: ["off", "on"] },
  ];
  return analyze({ metric, family: "gaussian", direction: "maximize", factors, rows });
}

function report(analysis: Analysis, scripted = false, title = "Study"): string {
  return reportHtml({ title, writtenAt: new Date(0), scripted, analyses: [analysis] });
}

function findingFor(effect: Partial<Effect>): string | undefined {
  const base = { term: "model", coefficient: -1, se: 1, df: 1, p: 0.001, effect: -2, low: -3, high: -1 };
  return findings({ ...analysisOf(["a", "b"]), effects: [{ ...base, ...effect }] })[0];
}

test("names that look like markup or formulas stay text, in the plots too", () => {
  const names = { metric: "</svg><script>", factor: '"><img src=x>' };
  const html = report(analysisOf(["<script>", "=1+1", "&lt;"], names), false, "</title><script>");
  expect(html).not.toMatch(/<script|<img/);
  const { document } = parseHTML(html);
  for (const selector of ["svg text", "td"]) {
    const text = Array.from(document.querySelectorAll(selector), (element) => element.textContent).join("\n");
    for (const level of ["<script>", "=1+1", "&lt;"]) expect(text).toContain(level);
  }
});

test("the report has its three plots at two widths, and loads nothing", () => {
  const html = report(analysisOf(["a", "b"]));
  expect(html.match(/<svg/g)).toHaveLength(6);
  expect(html).not.toMatch(/\b(src|href)=|url\(|@import|NaN|undefined/);
});

test("the report says when it was written, and what it rests on and leaves out", () => {
  expect(report(analysisOf(["a", "b"]))).toContain("Written 1970-01-01 at 00:00 UTC.");
  const cells = [1, 2].map((n) => ({ finished: 5 * n, failed: n, limited: 2 * n }));
  const sweep = { status: "limit_reached", unfinished: 2, stoppedAt: "2026-03-04T05:06:07.000Z" };
  const coverage = { protocol: "p", revision: 7, cells, pending: 8, stale: [{ results: 4 }, { results: 5 }], sweep };
  expect(coverageSentences(new Date("2026-03-11T09:30:00Z"), coverage)).toEqual([
    "Written 2026-03-11 at 09:30 UTC, from revision 7 of p.",
    "Results: 15, of which 3 failed and 6 met a cost cap or another limit.",
    "Left out: 9 stale, 8 pending.",
    "The latest sweep met its cost cap on 2026-03-04 at 05:06 UTC, which cut 2 runs short.",
  ]);
});

test("scripted replies are declared, and only those", () => {
  expect(report(analysisOf(["a", "b"]), true)).toContain("were scripted");
  expect(report(analysisOf(["a", "b"]))).not.toContain("scripted");
});

test.each([0, 1])("with %i replicates the report says why it has no effects", (replicates) => {
  const html = report(analysisOf(["a", "b"], { replicates }));
  expect(html).toContain("No effects are estimated");
  expect(html).not.toMatch(/NaN|undefined|null/);
});

test("a finding claims no more than its corrected test supports", () => {
  expect(findingFor({ pHolm: 0.002 })).toBe(
    'model: score was 2.0 lower with "b" than with "a" (95% interval 1.0 to 3.0; corrected p = 0.002).',
  );
  expect(findingFor({ p: 0.04, pHolm: 0.08 })).toContain("could be chance");
  expect(findingFor({ p: 0.4, pHolm: 0.8, low: -7, high: 3 })).toMatch(/no clear effect.* -7 to 3/);
});

test("a difference that never varies is stated, and doubted while the runs are few", () => {
  expect(findingFor({ se: 0, p: 0.1, pHolm: 0.2, low: -2, high: -2 })).toBe(
    'model: score was 2 lower with "b" than with "a", with no variation between replicates, though so few could agree by chance (corrected p = 0.20).',
  );
  expect(findingFor({ se: 0, p: 1, effect: 0, low: 0, high: 0 })).toContain('the same with "b" as with "a"');
});

test("cut-off replies are named by cell, the most first, and only if there are any", () => {
  const analysis = analysisOf(["a", "b"]);
  expect(report(analysis)).not.toMatch(/cut off/i);
  const cells = analysis.cells.map((cell, at) => ({ ...cell, cutOff: [1, 0, null, 3][at] }));
  expect(report({ ...analysis, cells })).toMatch(
    /4 runs had a reply cut off at the token limit \(3 in b \/ on, 1 in a \/ off\).*settings\.maxTokens.*>Cut off</s,
  );
});

test("rounding never moves a figure across a threshold", () => {
  expect(probability(0.04999)).toBe("0.049");
  expect(interval({ low: 0.0004, high: 2 })).toBe("0.0004 to 2.0");
});
