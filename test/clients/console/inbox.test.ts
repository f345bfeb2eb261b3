import { expect, test } from "vitest";
import { calling, finish, putBacklog, stories, write } from "../../support/backlogs.ts";
import { agree, flawsOf, HOSTILE, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

test("a triage's decision is answered in the inbox, and the ledger shows the answer", async () => {
  const decisions = [{ id: "DW-1", question: `Keep ${HOSTILE}?`, options: ["Keep it", "Drop it"] }];
  fake.respond = (call) =>
    call.system?.startsWith("triage")
      ? `\`\`\`json\n${JSON.stringify({ decisions })}\n\`\`\``
      : calling(write("a.md", "x"), finish("done", { deferred: [HOSTILE] }));
  const backlog = await putBacklog(api, { stories: stories("a") });
  await backlog.run();
  const page = await open(`/backlogs/${backlog.name}?view=ledger`);
  await agree(page, "Triage the ledger");
  await page.getByRole("link", { name: "Decision" }).click();

  await page
    .getByRole("group", { name: `Keep ${HOSTILE}?` })
    .getByLabel("Drop it")
    .check();
  await page.getByLabel("Your answer").press("End");
  await page.keyboard.type(", after the launch");
  expect(await flawsOf(page)).toEqual([]);
  await page.getByRole("button", { name: "Send the answer" }).click();
  await page.getByRole("link", { name: "See the ledger" }).click();
  await page.getByRole("listitem").getByText("Drop it, after the launch").waitFor();
  expect(await page.locator("main :is(img, script)").count()).toBe(0);
  expect((await backlog.parks())[0].answer).toBe("Drop it, after the launch");

  const inbox = await open(`/inbox?backlog=${backlog.name}`, { dark: true, width: 390 });
  await inbox.getByText("Nothing is waiting for you").waitFor();
  await inbox.getByRole("link", { name: "Confirmed" }).click();
  expect(await inbox.getByRole("article").innerText()).toMatch(/Drop it, after the launch\s+Confirmed by/);
  expect(await flawsOf(inbox)).toEqual([]);

  decisions[0].question = "Which launch?";
  await backlog.triage();
  await page.reload();
  await page.getByText("unanswered").waitFor();
  expect(await page.getByRole("listitem").last().innerText()).toMatch(/after the launch\s+Decision: Which launch\?/);
});

test("a park whose checks need a runner stays open, and says what it waits for", async () => {
  const story = { key: "a", title: "A", status: "awaiting_operator", actions: ["Publish the record"] };
  const backlog = await putBacklog(api, { runner: { pool: "shop" }, verify: [{ command: "test" }], stories: [story] });
  const page = await open(`/inbox?backlog=${backlog.name}`);
  await page.getByLabel("Publish the record").check();
  await page.getByLabel("Run the story's checks first").check();
  await page.getByRole("button", { name: "Confirm 1 action" }).click();
  expect(await page.getByRole("article").getByRole("status").innerText()).toContain("Waiting for a runner");
  expect(await backlog.parks()).toMatchObject([{ state: "open", reverification: { state: "pending" } }]);
});
