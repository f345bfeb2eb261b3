import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { findings } from "../../../lib/experiment/report/findings.ts";
import { cellsTable } from "../../../lib/experiment/report/tables.ts";
import { sweepsOf } from "../../support/sweeps.ts";
import { agree, flawsOf, goAhead, region, shows, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();
const sweeps = sweepsOf(api);

/** A level's label is too short for the usual one. */
const HOSTILE = "<img src=x onerror=alert(1)><script>";
const PROTOCOL = { nodes: { a: { prompt: "Go.", output: { score: "number" } } } };

function designOf(loud = "Shout.", replicates = 3) {
  const levels = [
    { label: "calm", value: "Whisper." },
    { label: HOSTILE, value: loud },
  ];
  return {
    factors: { tone: { levels, bind: ["nodes.a.prompt"] } },
    replicates,
    metrics: { Score: { from: "a.score" } },
  };
}

function scoring(call) {
  const isLoud = call.prompt.includes("Shout");
  const text = `\`\`\`json\n{"score": ${(isLoud ? 50 : 10) + (fake.calls.length % 3)}}\n\`\`\``;
  return { text, usage: { input: 100, output: isLoud ? 2000 : 1000 } };
}

test("a sweep started from the page gives its plots, its results a page at a time, and all of them as CSV", async () => {
  fake.respond = scoring;
  const name = await sweeps.define(PROTOCOL, designOf());
  const page = await open("/experiments");
  await page.getByRole("row", { name }).getByRole("link").first().click();
  await page.getByText("6 runs pending, at a cost that is not known yet.").waitFor();
  await page.getByLabel("Add replicates").fill("10");
  await page.getByLabel("Cost cap").fill("5");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("dialog"), "It starts 26 runs. It spends at most $5.00.");
  await goAhead(page);

  const latest = page.getByRole("region", { name: "Latest sweep" });
  await latest.getByText("completed").waitFor();
  expect(await latest.innerText()).toMatch(/26 of 26 runs finished[\s\S]*capped at \$5\.00/);
  expect(await page.getByText("13 of 13").count()).toBe(2);
  await page.getByText("2 cells of 13 replicates").waitFor();
  expect(await page.getByRole("region", { name: "Findings" }).innerText()).toContain(`higher with "${HOSTILE}"`);
  await expect.poll(() => page.locator("main svg").count()).toBe(3);
  expect(await page.getByRole("img", { name: "Cell means" }).textContent()).toContain(HOSTILE);
  expect(await page.locator("main :is(img, script, style)").count()).toBe(0);
  expect(await flawsOf(page)).toEqual([]);

  const results = await sweeps.results(name);
  const links = page.getByRole("region", { name: "A page of results" }).getByRole("link");
  await expect.poll(() => links.count()).toBe(25);
  await page.getByRole("button", { name: "Next page" }).click();
  await expect.poll(() => links.count()).toBe(1);
  expect(await links.getAttribute("href")).toBe(`#/runs/${results[25].runId}`);

  // The server cuts a CSV only past 3 MB, so this answers with two pages made from its own.
  const path = `/v1/experiments/${name}/results`;
  const { text: whole } = await api.send("GET", path, undefined, { headers: { accept: "text/csv" } });
  const [header, ...rows] = whole.split(/(?<=\n)/);
  async function downloaded() {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
    return [file.suggestedFilename(), await readFile(await file.path(), "utf8")];
  }
  expect(await downloaded()).toEqual([`${name}.csv`, whole]);
  await page.route(`**${path}?*`, (route) =>
    route.request().url().includes("cursor=second")
      ? route.fulfill({ body: [header, ...rows.slice(9)].join("") })
      : route.fulfill({ body: [header, ...rows.slice(0, 9)].join(""), headers: { "consort-next-cursor": "second" } }),
  );
  expect(await downloaded()).toEqual([`${name}.csv`, whole]);
  await page.unrouteAll();

  await page.getByLabel("Metric", { exact: false }).selectOption("outputTokens");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.reload();
  await page.getByRole("img", { name: "Cell means: a plot of outputTokens" }).getByText(HOSTILE).waitFor();
  await expect.poll(() => links.count()).toBe(1);
  expect(await flawsOf(page)).toEqual([]);
});

test("the page gives the report's findings and figures, and counts cut-off replies", async () => {
  fake.respond = (call) => ({ ...scoring(call), finishReason: call.prompt.includes("Whisper") ? "length" : "stop" });
  const name = await sweeps.define(PROTOCOL, designOf());
  await sweeps.sweep(name);
  const analysis = await api.get(`/v1/experiments/${name}/analysis`);
  const page = await open(`/experiments/${name}`);

  await page.getByText("3 runs had a reply cut off at the token limit (3 in calm)").waitFor();
  const sentences = await region(page, "Findings").getByRole("listitem").allTextContents();
  expect(sentences).toEqual([...findings(analysis), ...analysis.notes]);
  await page.locator("summary", { hasText: "Figures" }).last().click();
  const { headings, rows } = cellsTable(analysis);
  const shown = await region(page, "Cell means: figures").locator("th, td").allTextContents();
  expect(shown).toEqual([...headings, ...rows.flat()]);
  expect(await region(page, "A page of results").getByText("cut off").count()).toBe(3);
});

test("a stale cell says what changed, and its results show only when asked for", async () => {
  fake.respond = scoring;
  const name = await sweeps.define(PROTOCOL, designOf());
  await sweeps.sweep(name);
  await sweeps.put(name, designOf("Bellow."));
  const page = await open(`/experiments/${name}`, { dark: true });

  const stale = await page.getByRole("region", { name: "Stale results" }).innerText();
  expect(stale).toMatch(/\(3 results\) changed: .*prompt/);
  expect(await page.getByRole("listitem").filter({ hasText: "3 stale" }).innerText()).toContain(HOSTILE);
  await page.getByText(/3 runs pending, for about \$0\.00\d/).waitFor();
  const links = page.getByRole("region", { name: "A page of results" }).getByRole("link");
  await expect.poll(() => links.count()).toBe(3);
  await page.getByLabel("Include stale").click();
  await expect.poll(() => links.count()).toBe(6);
  expect(await flawsOf(page)).toEqual([]);

  await links.first().press("Enter");
  await page.getByRole("link", { name, exact: true }).and(page.locator("dd a[href*=experiments]")).press("Enter");
  await region(page, "Stale results").waitFor();
  await expect.poll(() => page.locator("main:focus").count()).toBe(1);
});

test("a paused sweep says why, and can be resumed and cancelled", async () => {
  fake.respond = () => ({ error: { status: 401, message: "Wrong key" } });
  const name = await sweeps.define(PROTOCOL, designOf());
  const { id, error } = await sweeps.sweep(name, { concurrency: 1 });
  const page = await open(`/experiments/${name}`);
  await page.getByText(error.message).waitFor();
  expect(await page.getByRole("button", { name: "Start sweep" }).isDisabled()).toBe(true);

  fake.respond = () => ({ hang: true });
  await page.getByRole("button", { name: "Resume sweep" }).click();
  await region(page, "Latest sweep").getByText("running", { exact: true }).waitFor();
  await agree(page, "Cancel sweep");
  await region(page, "Latest sweep").getByText("cancelled", { exact: true }).waitFor();
  expect((await sweeps.wait(id)).status).toBe("cancelled");
});
