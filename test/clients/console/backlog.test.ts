import { expect, test } from "vitest";
import { building, calling, finish, putBacklog, stories, storyOf, write } from "../../support/backlogs.ts";
import { makeProject, parked } from "../../support/runner.ts";
import { agree, button, flawsOf, HOSTILE, region, useConsole } from "./browser.ts";

const world = useConsole();
const { api, fake, open } = world;

function parking(call) {
  const actions = ["Buy the domain", HOSTILE];
  return calling(write(`${storyOf(call)}.md`, "x"), finish("awaiting_operator", { summary: HOSTILE, actions }));
}

test("a run started from the board parks a story, which is done once each action is confirmed", async () => {
  fake.respond = (call) => (storyOf(call) === "domain" ? parking(call) : building(call));
  const backlog = await putBacklog(api, {
    stories: [
      ...stories("front"),
      { key: "domain", title: HOSTILE, spec: `Spec ${HOSTILE}`, verify: [{ exists: "domain.md" }] },
    ],
  });
  const page = await open("/backlogs");
  await page.getByRole("link", { name: backlog.name }).click();
  await agree(page, "Run ready stories");
  await region(page, "Latest run").getByText("awaiting operator").waitFor();
  expect(await flawsOf(page)).toEqual([]);

  await region(page, "Awaiting operator").getByRole("link", { name: HOSTILE }).press("Enter");
  await page.getByRole("dialog").waitFor();
  await page.reload();
  await page.getByRole("dialog").getByText("Committed").waitFor();
  expect(await page.getByRole("dialog").innerText()).toMatch(/Spec <img[\s\S]*Buy the domain[\s\S]*passed/);
  expect(await page.locator("main :is(img, script)").count()).toBe(0);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Commits" }).click();
  expect(await page.getByRole("listitem").filter({ hasText: "(awaiting operator)" }).innerText()).toContain(
    "added domain.md",
  );

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole("link", { name: "See what is owed" }).click();
  const acknowledged = async () => (await backlog.parks())[0].actions.map((action) => action.acknowledged);
  await page.getByLabel("Buy the domain").press("Space");
  expect(await acknowledged()).toEqual([false, false]);
  await page.getByRole("button", { name: "Confirm 1 action" }).press("Enter");
  await page.getByText(/^Confirmed by \w+/).waitFor();
  expect(await acknowledged()).toEqual([true, false]);
  expect(await page.getByLabel("Buy the domain").isDisabled()).toBe(true);
  expect(await flawsOf(page)).toEqual([]);

  await backlog.upload({ "domain.md": null });
  await page.getByLabel(HOSTILE).check();
  await page.getByLabel("Run the story's checks first").check();
  await page.getByRole("button", { name: "Confirm 1 action" }).click();
  expect(await page.getByRole("alert").innerText()).toContain("a check failed");
  await backlog.upload({ "domain.md": "x" });
  await page.getByRole("button", { name: "Confirm 1 action" }).click();
  await page.getByText("Nothing is waiting for you").waitFor();
  await page.getByRole("link", { name: "See the board" }).click();
  await region(page, "Done").getByRole("link", { name: HOSTILE }).waitFor();
  await region(page, "Latest run").getByText("completed").waitFor();
  expect(await flawsOf(page)).toEqual([]);
});

test("a board of 1,000 stories holds a few cards at a time, and any of them can be found with its mark", async () => {
  fake.respond = () => calling(finish("blocked"));
  const keys = Array.from({ length: 1000 }, (_, n) => `s${n}`);
  const waiting = stories(...keys).map((story) => ({
    ...story,
    status: story.key === "s999" ? "ready_for_dev" : "backlog",
  }));
  const backlog = await putBacklog(api, { stories: waiting });
  await backlog.run();
  const page = await open(`/backlogs/${backlog.name}`);
  expect(await region(page, "In progress").innerText()).toMatch(/s999\s+escalated/);
  expect(await region(page, "Backlog").getByRole("listitem").count()).toBe(15);
  await page.getByLabel("Find a story").fill("s876");
  await expect.poll(() => region(page, "Backlog").getByRole("link").allInnerTexts()).toEqual(["Title of s876"]);

  await agree(page, "Cancel run");
  await region(page, "Latest run").getByText("cancelled", { exact: true }).waitFor();
  expect(await button(page, "Run ready stories").isEnabled()).toBe(true);
});

test("a runner's work shows as its own: the commit, the journal, each job's log and diff, and a failed check", async () => {
  const project = await makeProject(world, {
    backlog: { verify: [{ command: "test" }], stories: stories("cart", "domain") },
    plan: { domain: [{ result: parked("Buy the domain") }] },
  });
  const { backlog, repository } = project;
  project.start({ name: "bench" });
  const { id } = await project.ended(await backlog.start());
  const page = await open(`/backlogs/${backlog.name}?view=commits`);
  const commit = page.getByRole("listitem").filter({ hasText: "cart: Title of cart" });
  const sha = repository.git("log", "--format=%H", "--grep=^cart", "main").slice(0, 7);
  expect(await commit.innerText()).toContain(`${sha}\non main, reported by the runner bench`);
  await commit.getByRole("link", { name: "cart", exact: true }).press("Enter");
  await page.getByRole("dialog").getByText("Reported by the runner bench").first().waitFor();
  await page.goBack();
  await expect.poll(() => page.locator(":focus").allInnerTexts()).toEqual(["cart"]);

  await commit.getByRole("link", { name: "Run" }).click();
  const jobs = region(page, "Runner jobs");
  await jobs.getByText("cart verify reported by the runner bench").click();
  await jobs.getByText("two and two make four").waitFor();
  await jobs.getByText("cart commit").click();
  await jobs.getByText("+About cart").waitFor();
  expect([page.url().endsWith(id), await flawsOf(page)]).toEqual([true, []]);

  repository.commit("Break it", { "sum.mjs": "export const sum = () => 5;\n" });
  await page.getByRole("link", { name: "Open in the inbox" }).first().click();
  await page.getByLabel("Buy the domain").check();
  await page.getByLabel("Run the story's checks first").check();
  await button(page, "Confirm 1 action").click();
  await expect.poll(() => page.getByRole("article").getByRole("status").innerText()).toContain("the command test");
});
