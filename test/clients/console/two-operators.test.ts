import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { calling, finish } from "../../support/backlogs.ts";
import { openDecision } from "../../support/decisions.ts";
import { latch } from "../../support/latch.ts";
import { chain } from "../../support/protocols.ts";
import { button, flawsOf, holdPolls, loseReply, shows, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

async function openAs(name: string, path: string) {
  return open(path, await api.ok("POST", "/v1/keys", { name, scopes: ["operator", "run"] }));
}

const answerOf = (page: Page) => page.getByLabel("Your answer");
const receipts = (page: Page) => page.locator(".notice.good");

test.each([
  ["sends it", true],
  ["is still typing", false],
])("the second to answer, who %s, is told who came first and keeps the text", async (_, sends) => {
  const { backlog, park } = await openDecision(api, fake);
  const path = `/inbox?backlog=${backlog.name}`;
  const [first, second] = [await openAs("day-shift", path), await openAs("night-shift", path)];
  await answerOf(second).fill("Coffee, black");
  if (sends) await holdPolls(second, /\/v1\/parks/);
  await answerOf(first).fill("Tea, green");
  await button(first, "Send the answer").click();
  await receipts(first).waitFor();
  if (sends) await button(second, "Send the answer").click();

  const told = second.getByRole("alert");
  await shows(told, "Already answered by day-shift; yours was not recorded");
  await second.reload();
  await expect.poll(() => told.innerText()).toMatch(/Their answer\s+Tea, green\s+What you typed\s+Coffee, black/i);
  expect([await receipts(second).count(), await first.getByRole("alert").count()]).toEqual([0, 0]);
  expect((await api.get(`/v1/parks/${park.id}`)).answer).toBe("Tea, green");
  expect(await flawsOf(second)).toEqual([]);
  await button(second, "Dismiss").click();
  await told.waitFor({ state: "detached" });
});

test("the second to confirm an action is told, even with the same key, and can confirm the rest", async () => {
  fake.respond = () => calling(finish("awaiting_operator", { actions: ["Buy it", "Sign it"] }));
  const run = await api.run(chain(["a"], { a: { mayPark: true } }));
  const [first, second] = [await open(`/inbox?run=${run.id}`), await open(`/inbox?run=${run.id}`)];
  for (const action of ["Buy it", "Sign it"]) await second.getByLabel(action).check();
  await holdPolls(second, /\/v1\/parks/);
  await first.getByLabel("Buy it").check();
  await button(first, "Confirm 1 action").click();
  await first.getByText("Confirmed by admin").waitFor();
  await button(second, "Confirm 2 actions").click();

  await shows(second.getByRole("alert"), "Already confirmed by admin; yours was not recorded");
  expect((await api.get(`/v1/parks/${run.parks[0]}`)).state).toBe("open");
  await button(second, "Confirm 1 action").click();
  await receipts(second).waitFor();
  expect(await second.getByRole("alert").count()).toBe(0);
});

test("an answer whose reply was lost is found to be recorded, and not taken for another's", async () => {
  const { backlog } = await openDecision(api, fake);
  const page = await open(`/inbox?backlog=${backlog.name}`);
  await loseReply(page, "/confirm");
  await answerOf(page).fill("Water");
  await button(page, "Send the answer").click();
  await shows(receipts(page), "is answered");
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
});

test("an answer to a park that is deleted meanwhile is shown, not dropped", async () => {
  const { backlog } = await openDecision(api, fake);
  const page = await open(`/inbox?backlog=${backlog.name}`);
  await answerOf(page).fill("Water");
  await api.ok("DELETE", `/v1/backlogs/${backlog.name}`);
  await expect.poll(() => page.getByRole("alert").innerText()).toMatch(/has been deleted.*Water/s);
});

test("the second to resume is told that the note was not passed on, and keeps it", async () => {
  fake.respond = () => calling(finish("blocked", { summary: "Which colour?" }));
  const { id } = await api.run(chain(["a"], { a: { mayPark: true } }));
  const held = latch();
  fake.respond = () => held.opened.then(() => "Done.");
  const [first, second] = [await openAs("day-shift", `/runs/${id}`), await openAs("night-shift", `/runs/${id}`)];
  await second.getByLabel("Note for the agent").fill("Use red.");
  await holdPolls(second, /\/v1\/runs/);
  await first.getByLabel("Note for the agent").fill("Use teal.");
  await button(first, "Resume").click();
  await shows(first.getByRole("status", { name: "Status" }), "running");
  await button(second, "Resume").click();

  await shows(second.getByRole("alert"), "Already resumed by day-shift; your note was not passed on");
  held.open();
  await shows(second.getByRole("status", { name: "Status" }), "completed");
  await shows(second.getByRole("alert"), "Use red.");
  expect(await first.getByRole("alert").count()).toBe(0);
});
