import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { startCli } from "../../support/cli.ts";
import { withBlock } from "../../support/protocols.ts";
import { sweepsOf } from "../../support/sweeps.ts";
import { useConsole } from "./browser.ts";

const { api, fake, open, deployment } = useConsole();
const sweeps = sweepsOf(api);

const PROTOCOL = { nodes: { a: { system: "0", prompt: "0", output: { score: "number" } } } };

/** By cell, the score and the output tokens. The second and third are just below and right of the first. */
const CELLS = {
  "00": [50, 1000],
  "01": [48, 1120],
  "10": [50, 1300],
  "11": [50, 1305],
  "20": [90, 4000],
  "21": [10, 3000],
};

function designOf(last = "2") {
  const levels = { "a-rather-long-name-for-a-level": "0", "another-long-name": "1", best: last };
  return {
    factors: {
      instructions: { levels, bind: ["nodes.a.system"] },
      wording: { levels: { plain: "0", ornate: "1" }, bind: ["nodes.a.prompt"] },
    },
    replicates: 2,
    metrics: { Score: { from: "a.score" } },
  };
}

async function swept(): Promise<string> {
  const seen = new Set<string>();
  fake.respond = ({ system, prompt }) => {
    const cell = `${system[0]}${prompt[0]}`;
    const [score, output] = CELLS[cell];
    const noise = seen.has(cell) ? 0.1 : -0.1;
    seen.add(cell);
    return { text: withBlock("Done.", { score: score + noise }), usage: { input: 100, output } };
  };
  const name = await sweeps.define(PROTOCOL, designOf());
  await sweeps.sweep(name);
  return name;
}

async function openReport(name: string): Promise<Page> {
  const cwd = await mkdtemp(join(tmpdir(), "consort-report-"));
  onTestFinished(() => rm(cwd, { recursive: true }));
  const env = { CONSORT_URL: deployment().url, CONSORT_API_KEY: deployment().apiKey };
  expect(await startCli(["report", name, "--out", "report.html"], { cwd, env }).done).toMatchObject({ code: 0 });
  const page = await open("/runs");
  await page.goto("about:blank");
  await page.setContent(await readFile(join(cwd, "report.html"), "utf8"));
  return page;
}

function centresOf(marks: Locator) {
  return marks.evaluateAll((all) =>
    all.map((mark) => {
      const { x, y, width, height } = mark.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2, width, height, text: mark.textContent };
    }),
  );
}

test("on a phone, as at any width, the report has every effect, dot and figure on the screen", async () => {
  const page = await openReport(await swept());
  for (const width of [390, 700, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.locator("svg:visible", { hasText: "Difference in Score" }).count()).toBe(1);
    const marks = await centresOf(page.locator("circle:visible, text:visible, td:visible"));
    expect(marks.filter((mark) => mark.x - mark.width / 2 < 0 || mark.x + mark.width / 2 > width)).toEqual([]);
  }
});

test("the report opens with its date and revision, and counts stale results and the runs that a cap cut short", async () => {
  const name = await swept();
  await sweeps.put(name, designOf("2, reworded"));
  const { unfinished } = await sweeps.sweep(name, { costUsd: 0.000001, concurrency: 1 });
  const opening = await (await openReport(name)).locator("h1 + p").innerText();

  const written = /^Written (\S+) at (\S+) UTC, from revision 1 of /.exec(opening) ?? [];
  expect(Date.now() - Date.parse(`${written[1]}T${written[2]}Z`)).toBeLessThan(600_000);
  expect(opening).toContain("Results: 8, of which 0 failed and 0 met a cost cap or another limit.");
  expect(opening).toContain("Left out: 4 stale, 4 pending.");
  expect(opening).toMatch(new RegExp(`met its cost cap on .* UTC, which cut ${unfinished} runs? short`));
});

test("the report counts the runs that met their own cost cap", async () => {
  fake.respond = () => withBlock("Done.", { score: 1 });
  const factors = { cap: { levels: [0.000001, 5], bind: ["limits.costUsd"] } };
  const name = await sweeps.define(PROTOCOL, { factors, replicates: 2 });
  await sweeps.sweep(name);
  const opening = await (await openReport(name)).locator("h1 + p").innerText();
  expect(opening).toContain("Results: 4, of which 0 failed and 2 met a cost cap or another limit.");
});

test.for([390, 1280])("at %i px, the dot nearest to each number in the plot of costs is its own", async (width) => {
  const name = await swept();
  const { cells } = await api.get(`/v1/experiments/${name}/analysis`);
  const page = await open(`/experiments/${name}`, { width });
  const plot = page.getByRole("img", { name: "Cost against quality" });
  await plot.locator("circle").first().waitFor();

  const byCost = cells.map((cell, at) => ({ ...cell, number: `${at + 1}` })).sort((a, b) => a.costUsd - b.costUsd);
  const dots = (await centresOf(plot.locator("circle"))).sort((a, b) => a.x - b.x);
  const labels = await centresOf(plot.locator("svg > g:last-child text"));
  expect(labels.flatMap(({ text }) => text.split(", ")).sort()).toEqual(["1", "2", "3", "4", "5", "6"]);
  for (const label of labels) {
    const gaps = dots.map(({ x, y }) =>
      Math.hypot(Math.max(0, Math.abs(x - label.x) - label.width / 2), Math.max(0, Math.abs(y - label.y) - 6)),
    );
    expect(label.text.split(", ")).toContain(byCost[gaps.indexOf(Math.min(...gaps))].number);
  }
});
