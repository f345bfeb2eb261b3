import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { startCli } from "../../support/cli.ts";
import { addDataset } from "../../support/datasets.ts";
import { withBlock } from "../../support/protocols.ts";
import { sweepsOf } from "../../support/sweeps.ts";
import { button, flawsOf, goAhead, HOSTILE, region, shows, useConsole } from "./browser.ts";

const { api, fake, open, deployment } = useConsole();
const sweeps = sweepsOf(api);

const TEAM = {
  inputs: { n: "integer" },
  nodes: { first: { prompt: "Read {{input.n}}" }, last: { system: "terse", prompt: "Double {{input.n}}" } },
  edges: [["first", "last"]],
};

function designOf(warm = "warm") {
  return {
    factors: { tone: { levels: { terse: "terse", warm }, bind: ["nodes.last.system"] } },
    cases: { dataset: "numbers", id: "id" },
    metrics: { Right: { equals: { column: "twice" } }, Clear: { judge: { model: "fake/judge", rubric: "Clear?" } } },
  };
}

/** Warm gets 2 wrong, both get 3 wrong, terse fails on 4, and the edited warm gets everything up to 9 wrong. */
async function defined(cases = 12) {
  const rows = Array.from({ length: cases }, (_, at) => `n${at + 1},${at + 1},${2 * (at + 1)}`);
  await addDataset(api, "numbers", ["id,n,twice", ...rows].join("\n"));
  fake.respond = ({ model, system = "", prompt }) => {
    if (model === "judge") return withBlock("Plain enough.", { score: 4 });
    const n = Number(/Double (\d+)/.exec(prompt)?.[1] ?? 0);
    if (n === 4 && system.includes("terse")) return { error: { status: 400, message: "Not today" } };
    const isWrong = n === 3 || (n === 2 && system.includes("warm")) || (n < 10 && system.includes("edited"));
    return isWrong ? HOSTILE : String(2 * n);
  };
  return sweeps.define(TEAM, designOf());
}

/** A swept experiment after an edit that made it worse, and its results from before. */
async function regressed() {
  const name = await defined();
  await sweeps.sweep(name);
  const path = `/v1/experiments/${name}/results?with=output,reason`;
  const { text: csv } = await api.send("GET", path, undefined, { headers: { accept: "text/csv" } });
  await sweeps.put(name, designOf("warm, edited"));
  await sweeps.sweep(name, { share: true });
  return { name, csv };
}

/** The cases from top to bottom, as they are drawn. */
function casesIn(grid: Locator): Promise<string> {
  return grid.locator("tbody th:visible").evaluateAll((all) =>
    all
      .sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
      .map(({ textContent }) => textContent)
      .join(" "),
  );
}

const upload = (page: Page, text: string) =>
  page.getByLabel("Baseline file").setInputFiles({ name: "base.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

test("the grid filters and orders its cases, and a square shows its texts and opens its run", async () => {
  const name = await defined();
  await sweeps.sweep(name);
  const page = await open(`/experiments/${name}`, { width: 390, dark: true });
  const [section, grid] = [region(page, "Cases"), region(page, "Cases by cells")];
  await expect.poll(() => casesIn(grid)).toMatch(/^n3 n2 n4 n1 n5/);
  await section.getByLabel("Order").selectOption("By case");
  await expect.poll(() => casesIn(grid)).toMatch(/^n1 n2 n3 .* n12$/);
  await section.getByLabel("Find a case").fill("N1");
  await expect.poll(() => casesIn(grid)).toBe("n1 n10 n11 n12");
  await section.getByLabel("Find a case").fill("");
  await section.getByLabel("Show").selectOption("A run failed (1)");
  await expect.poll(() => casesIn(grid)).toBe("n4");
  await section.getByLabel("Show").selectOption("Cells disagree (2)");
  await expect.poll(() => casesIn(grid)).toBe("n2 n4");
  expect(await flawsOf(page)).toEqual([]);

  await grid.getByRole("link", { name: "n2 in tone_warm: 0" }).click();
  const dialog = page.getByRole("dialog");
  await shows(dialog, `Input n\n2\nOutput\n${HOSTILE}\nExpected twice\n4\nReason for Clear\nPlain enough.`);
  expect(await flawsOf(page)).toEqual([]);
  await dialog.getByLabel("Cell").selectOption("tone_terse");
  await shows(dialog, "Output\n4\n");
  await dialog.getByRole("link", { name: "Open its run" }).click();
  const [{ runId }] = await sweeps.results(name, "cell=tone_terse&case=n2");
  await page.waitForURL(`**/#/runs/${runId}`);
  await page.goBack();
  await button(dialog, "Close").click();
  await expect.poll(() => casesIn(grid)).toBe("n2 n4");
});

test("a baseline file gives a verdict and marks the cases that got worse; a wrong file says what is wrong", async () => {
  const { name, csv } = await regressed();
  const page = await open(`/experiments/${name}`);
  const baseline = region(page, "Baseline");
  await upload(page, "name,age\nAda,36\n");
  await shows(baseline.getByRole("alert"), 'The baseline has no column "cell"');
  await upload(page, csv.slice(0, csv.indexOf("run_", 500)));
  await shows(baseline.getByRole("alert"), "base.csv is not a whole CSV file");

  await upload(page, `\uFEFF${csv}`);
  await shows(baseline.getByRole("status"), "Worse");
  await shows(baseline, "7 cases got worse, and 0 better");
  await region(page, "Cases").getByLabel("Show").selectOption("Got worse (7)");
  await page.getByRole("link", { name: "n1 in tone_warm: 0, worse than 1" }).waitFor();
  expect(await flawsOf(page)).toEqual([]);
  await page.getByLabel("Margin").fill("0.99");
  await shows(baseline.getByRole("status"), "No worse");

  await button(page, "Stop comparing").click();
  await expect.poll(() => page.getByRole("link", { name: /worse than/ }).count()).toBe(0);
  await button(page, "Use the stale results").click();
  await shows(baseline, "7 cases got worse, and 0 better");
});

test("a sweep can be kept to some cells and cases, share turns and stop early, and says what it saved", async () => {
  const name = await defined(200);
  await sweeps.put(name, { ...designOf(), metrics: { Right: designOf().metrics.Right } });
  const respond = fake.respond;
  fake.respond = (call) => (call.system?.includes("warm") ? "No." : respond(call));
  const page = await open(`/experiments/${name}`, { width: 390 });
  const latest = region(page, "Latest sweep");
  await page.getByText("Only these cells").click();
  await page.getByLabel("tone_warm", { exact: true }).check();
  await page.getByText("Only these cases").click();
  await page.getByLabel("Their ids").fill("n1\n n7 \n");
  expect(await page.getByLabel("Stop early").isDisabled()).toBe(true);
  expect(await flawsOf(page)).toEqual([]);
  await button(page, "Start sweep").click();
  await shows(page.getByRole("dialog"), "It starts at most 2 runs.");
  await goAhead(page);
  await latest.getByText("completed").waitFor();
  expect((await sweeps.results(name)).map((each) => `${each.cell} ${each.case}`).sort()).toEqual([
    "tone_warm n1",
    "tone_warm n7",
  ]);

  await page.getByLabel("Share the turns").check();
  await page.getByLabel("Stop early").check();
  await page.getByLabel("Margin in Right").fill("0.05");
  await button(page, "Start sweep").click();
  await shows(page.getByRole("dialog"), "It stops once each effect is clear, or within 0.05.");
  await goAhead(page);
  await latest.getByText("Stopping there saved").waitFor();
  const { saved, stoppedEarly } = await sweeps.wait((await sweeps.design(name)).sweep);
  await shows(latest, `Sharing saved ${saved.calls} calls`);
  await shows(latest, `Stopping there saved ${stoppedEarly.savedRuns} runs`);
});

test("thousands of cases from elsewhere are marked as such, and wait calmly for a backend that isn't ready", async () => {
  const name = await defined(3000);
  for (let start = 0; start < 3000; start += 500) {
    const results = Array.from({ length: 1000 }, (_, at) => {
      const [n, tone] = [start + 1 + (at >> 1), at % 2 ? "warm" : "terse"];
      return { case: `n${n}`, levels: { tone }, metrics: { Right: Number(n !== 2999 || tone === "terse") } };
    });
    await api.ok("POST", `/v1/experiments/${name}/results`, { results });
  }
  const page = await open("/runs");
  let refusals = 0;
  await page.route(`**/v1/experiments/${name}`, (route) => {
    if (++refusals > 4) return route.continue();
    const headers = { "retry-after": "1", "content-type": "application/problem+json" };
    return route.fulfill({ status: 503, headers, body: '{"status": 503, "detail": "Scoring"}' });
  });
  await page.goto(`${deployment().url}/#/experiments/${name}`);
  await page.getByRole("status").getByText("still being prepared").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);

  const grid = region(page, "Cases by cells");
  await expect.poll(() => casesIn(grid)).toMatch(/^n2999 n1 n2 .* n99$/);
  expect(await page.getByText("still being prepared").count()).toBe(0);
  await grid.getByRole("link", { name: "n2999 in tone_warm: 0, measured elsewhere" }).click();
  await shows(page.getByRole("dialog"), "measured elsewhere");
  await shows(page.getByRole("dialog"), "Expected twice\n5998");
  expect(await page.getByRole("link", { name: "Open its run" }).count()).toBe(0);
});

test("the report has the verdict, and a grid that filters, orders and opens without a script", async () => {
  const { name, csv } = await regressed();
  const cwd = await mkdtemp(join(tmpdir(), "consort-report-"));
  onTestFinished(() => rm(cwd, { recursive: true }));
  await writeFile(join(cwd, "base.csv"), csv);
  const env = { CONSORT_URL: deployment().url, CONSORT_API_KEY: deployment().apiKey };
  async function report(...flags: string[]) {
    const { done } = startCli(["report", name, "--out", "report.html", ...flags], { cwd, env });
    expect(await done).toMatchObject({ code: 0 });
    return readFile(join(cwd, "report.html"), "utf8");
  }
  expect(await report("--no-texts")).not.toContain("Plain enough");
  const page = await open("/runs", { width: 390 });
  await page.goto("about:blank");
  await page.setContent(await report("--baseline", "base.csv", "--margin", "0.05"));

  await shows(page.locator("main"), "Worse than the baseline");
  await shows(page.locator("h1 + p"), "Sharing saved");
  const grid = region(page, "Cases by cells");
  expect(await casesIn(grid)).toBe("n1 n4 n5 n6 n7 n8 n9 n2 n3 n10 n11 n12");
  await page.getByLabel("Order").selectOption("Worst first");
  await page.getByLabel("Show").selectOption("Below the best (9)");
  expect(await casesIn(grid)).toBe("n3 n4 n1 n2 n5 n6 n7 n8 n9");
  expect(await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)).toBe(false);

  await grid.getByRole("row", { name: "n5" }).getByRole("button", { name: "0 ▼" }).click();
  const details = page.locator(":popover-open");
  await shows(details, `Output\n${HOSTILE}\nExpected twice\n10\nReason for Clear\nPlain enough.`);
  const [{ runId }] = await sweeps.results(name, "cell=tone_warm&case=n5");
  expect(await details.getByRole("link").getAttribute("href")).toBe(`${deployment().url}/#/runs/${runId}`);
  expect(await page.locator("img, script").count()).toBe(0);
});
