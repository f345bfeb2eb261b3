import { expect, test } from "vitest";
import { REFUSED, refusing } from "../../support/failing.ts";
import { latch } from "../../support/latch.ts";
import { chain, supervised } from "../../support/protocols.ts";
import { sweepsOf } from "../../support/sweeps.ts";
import { flawsOf, region, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();
const sweeps = sweepsOf(api);

/** The badges within it, once they are these and none is green. */
async function expectFlagged(within, ...badges: string[]) {
  await expect.poll(() => within.locator(".badge").allInnerTexts()).toEqual(badges);
  expect(await within.locator(".badge.good").count()).toBe(0);
}

test("a completed run's failed worker shows on its page, in the list and on its protocol's page", async () => {
  fake.respond = refusing("y");
  const { id, protocol } = await api.run(supervised(["x", "y"]));
  const page = await open("/runs", { width: 390 });
  await expectFlagged(page.getByRole("row").filter({ has: page.getByTitle(id) }), "completed", "1 node failed");
  await page.getByRole("link", { name: protocol, exact: true }).click();
  await expectFlagged(region(page, "Newest run"), "completed", "1 node failed");

  await region(page, "Failed nodes").getByRole("link", { name: "y" }).click();
  await expectFlagged(page.getByRole("status", { name: "Status" }), "completed", "1 node failed");
  await region(page, "Output").getByText("Not allowed").waitFor();
  expect(await region(page, "Failed nodes").getByRole("link").allInnerTexts()).toEqual(["y"]);
  expect(await flawsOf(page)).toEqual([]);
});

test("a sweep whose 12 runs all failed is red in the list and on its page, which leads to those runs", async () => {
  fake.respond = () => "No fields.";
  const name = await sweeps.define(chain(["a"], { a: { output: { n: { type: "number", required: true } } } }), {
    replicates: 12,
  });
  await sweeps.sweep(name);
  await api.run(chain(["a"], { a: { output: { n: { type: "number", required: true } } } }));
  const page = await open("/experiments");
  const row = page.getByRole("row").filter({ hasText: name });
  await expect.poll(() => row.locator(".badge.bad").allInnerTexts()).toEqual(["completed", "12 failed"]);
  await row.getByRole("link").first().click();
  await expectFlagged(region(page, "Latest sweep"), "completed", "12 failed");
  expect(await flawsOf(page)).toEqual([]);
  await page.getByRole("link", { name: "Those that failed" }).click();
  await expect.poll(() => region(page, "Runs").getByText("failed", { exact: true }).count()).toBe(12);
});

test("a sweep and its results show a failed worker and a missing score, and a judge's run leads to what it judged", async () => {
  fake.respond = (call) => (call.model === "judge" ? '{"score": null}' : refusing("y")(call));
  const metrics = { Clear: { judge: { model: "fake/judge", rubric: "Clear?" } } };
  const name = await sweeps.define(supervised(["x", "y"]), { replicates: 1, metrics });
  await sweeps.sweep(name);
  const [{ runId }] = await sweeps.results(name);
  const page = await open(`/experiments/${name}`);
  await expectFlagged(region(page, "Latest sweep"), "completed", "1 with a failed node");
  await expectFlagged(region(page, "A page of results"), "completed", "1 node failed", "not scored");

  await page.getByRole("link", { name: "Its runs" }).click();
  await expect.poll(() => region(page, "Runs").getByRole("row").count()).toBe(2);
  await page.getByLabel("Judges' runs").click();
  const links = page.getByRole("row").filter({ hasText: "judge of" }).getByRole("link");
  expect(await links.nth(1).getAttribute("href")).toBe(`#/experiments/${name}`);
  await links.first().click();
  await page
    .getByRole("definition")
    .getByRole("link", { name: runId.slice(0, 12) })
    .click();
  await page.getByRole("heading", { name: runId }).waitFor();
});

test("a run's and a sweep's elapsed time ticks while nothing else changes, and stops when they do", async () => {
  const held = latch();
  fake.respond = () => held.opened.then(() => "Done.");
  const name = await sweeps.define(chain(["a"]), { replicates: 1 });
  await sweeps.start(name);
  await expect.poll(() => fake.calls.length).toBe(1);
  const [{ id }] = await api.list(`/v1/runs?tag=experiment:${name}`);
  const pages = [await open(`/experiments/${name}`), await open(`/runs/${id}`), await open(`/runs?protocol=${name}`)];
  for (const page of pages) {
    const seconds = async () => Number.parseInt(await page.getByRole("timer").innerText(), 10);
    await expect.poll(seconds).toBeGreaterThan(await seconds());
  }
  held.open();
  for (const page of pages) await page.getByRole("timer").waitFor({ state: "detached" });
  for (const page of pages.slice(0, 2)) expect(await page.locator("main").innerText()).toMatch(/Took:?\s+\d/);
});

test("the error of a read that is made only once goes unasked when its cause passes", async () => {
  const { id } = await api.run(chain(["a"]));
  const page = await open("/runs");
  await page.route("**/spec", (route) => route.abort());
  await page.getByTitle(id).click();
  await page.getByRole("alert").getByText("could not be reached").waitFor();
  await page.unroute("**/spec");
  await region(page, "Transcript").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a page that was opened before its experiment was put keeps its error until it can show it", async () => {
  const name = await api.publish(chain(["a"]));
  const page = await open(`/experiments/${name}`);
  await page.getByRole("alert").waitFor();
  const held = latch();
  await page.route(`**/v1/experiments/${name}`, (route) => held.opened.then(() => route.continue()));
  await page.waitForRequest(`**/v1/experiments/${name}`);
  await sweeps.put(name, {});
  expect(await page.getByRole("alert").count()).toBe(1);
  held.open();
  await region(page, "Cells").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a deleted run is no longer shown, on its page or as its protocol's newest", async () => {
  fake.respond = () => REFUSED;
  const { id, protocol } = await api.run(chain(["a"]));
  const [own, protocols] = [await open(`/runs/${id}`), await open(`/protocols/${protocol}`)];
  for (const page of [own, protocols]) await page.getByText("Not allowed").first().waitFor();
  await api.ok("DELETE", `/v1/runs/${id}`);
  await own.getByRole("alert").first().waitFor();
  await expect.poll(() => own.getByText("Not allowed").count()).toBe(0);
  await protocols.getByText("This protocol has not been run yet.").waitFor();
});
