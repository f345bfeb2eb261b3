import { expect, test } from "vitest";
import { calling, finish, putBacklog, stories, write } from "../../support/backlogs.ts";
import { endingAsNamed } from "../../support/failing.ts";
import { withBlock } from "../../support/protocols.ts";
import { flawsOf, HOSTILE, region, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

test("a run with nothing to do hides no open park, and the park's notice goes when it is confirmed", async () => {
  fake.respond = endingAsNamed;
  const backlog = await putBacklog(api, { stories: stories("parked") });
  await backlog.run();
  await backlog.run();
  const page = await open("/backlogs");
  const row = page.getByRole("row").filter({ hasText: backlog.name });
  await expect.poll(() => row.locator(".badge:not(.good)").allInnerTexts()).toEqual(["nothing to do", "1 open park"]);
  await row.getByRole("link", { name: backlog.name }).click();
  await region(page, "Latest run").getByText("nothing to do").waitFor();
  await region(page, "Open parks").getByText("1 open park: parked").waitFor();

  await api.ok("POST", `/v1/parks/${(await backlog.parks())[0].id}/confirm`, { actions: [0] });
  await region(page, "Open parks").waitFor({ state: "detached" });
});

test("when a backlog's latest run is deleted, the one before takes its place, with no error", async () => {
  fake.respond = endingAsNamed;
  const backlog = await putBacklog(api, { stories: stories("a") });
  const [first, second] = [await backlog.run(), await backlog.run()];
  const page = await open(`/backlogs/${backlog.name}`);
  const link = page.getByRole("link", { name: "Latest run" });
  expect(await link.getAttribute("href")).toContain(second.id);
  await api.ok("DELETE", `/v1/runs/${second.id}`);
  await link.and(page.locator(`[href$=${first.id}]`)).waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a blocked story is named and linked on its run's page and the board, until it is no longer blocked", async () => {
  fake.respond = endingAsNamed;
  const [blocked] = stories("blocked");
  const backlog = await putBacklog(api, { stories: [blocked] });
  const { id } = await backlog.run();
  const page = await open(`/runs/${id}`, { width: 390 });
  expect(await page.getByRole("status", { name: "Status" }).innerText()).toMatch(/paused\s+1 story escalated/);
  await region(page, "Output").getByText("escalated", { exact: true }).waitFor();
  await page.locator(".notice").getByRole("link", { name: "blocked" }).click();
  await page.getByRole("dialog").getByText("Escalated", { exact: true }).waitFor();
  await page.keyboard.press("Escape");
  expect(await region(page, "Set aside").innerText()).toMatch(/escalated Title of blocked blocked\s+Which port\?/);
  expect(await flawsOf(page)).toEqual([]);

  await backlog.put({ stories: [{ ...blocked, status: "done" }] });
  await region(page, "Done").getByText("Title of blocked").waitFor();
  expect(await page.getByText("Which port?").count()).toBe(0);
});

test("a blocked bundle goes by its title, and is linked from the backlog, the ledger and its run", async () => {
  fake.respond = () => calling(write("a.md", "a"), finish("done", { deferred: ["Slow"] }));
  const backlog = await putBacklog(api, { stories: stories("a") });
  await backlog.run();
  const sorted = withBlock("Sorted.", { bundles: [{ title: HOSTILE, ids: ["DW-1"] }] });
  fake.respond = ({ system }) => (system === "triage" ? sorted : calling(finish("blocked")));
  const { bundles } = await backlog.triage();
  const page = await open(`/backlogs/${backlog.name}?view=ledger`, { width: 390 });
  async function expectJournalFrom(link) {
    await link.click();
    await page.getByRole("dialog").getByRole("heading", { name: HOSTILE }).waitFor();
    await page.getByRole("dialog").getByText("Escalated", { exact: true }).waitFor();
    await page.keyboard.press("Escape");
  }
  await expectJournalFrom(region(page, "Set aside").getByRole("link", { name: HOSTILE }));
  await expectJournalFrom(page.getByRole("listitem").getByRole("link", { name: bundles[0].key }));
  await page.getByRole("link", { name: "Latest triage" }).click();
  await region(page, "Stories").getByText(HOSTILE).waitFor();
  expect(await flawsOf(page)).toEqual([]);
  await expectJournalFrom(page.locator(".notice").getByRole("link", { name: HOSTILE }));
});

test("a commit opens on its diff, from the list, from its run or by its short id, and says what is left out", async () => {
  fake.respond = () => calling(write("a.md", `kept\n${HOSTILE}\n`), finish("done"));
  const backlog = await putBacklog(api, { stories: stories("a") });
  await backlog.upload({ "a.md": "kept\nold\n", "large.md": "x".repeat(600_000) });
  const run = await backlog.run();
  const [made, uploaded] = await backlog.commits();
  const page = await open(`/runs/${run.id}`, { width: 390, dark: true });
  await page.getByRole("link", { name: made.id.slice(0, 7) }).click();
  const lines = (kind: string) => region(page, "Commit").locator(`.diff .${kind}`).last().innerText();
  expect([await lines("removed"), await lines("added")]).toEqual(["-old", `+${HOSTILE}`]);
  expect(await flawsOf(page)).toEqual([]);

  await page.getByRole("link", { name: "All commits" }).click();
  await page.getByRole("link", { name: uploaded.message }).click();
  await page.getByText("large.md is left out: it doesn't fit in the diff's 500 KB").waitFor();
  const direct = await open(`/backlogs/${backlog.name}?view=commits&commit=${made.id.slice(0, 7)}`);
  await direct.getByText("-old").waitFor();
});
