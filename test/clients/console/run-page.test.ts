import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { building, calling, finish, putBacklog, stories, storyOf, write } from "../../support/backlogs.ts";
import { accept, COHORT, IMPUTE, SPLIT, stagedNode, transform, working } from "../../support/data-team.ts";
import { addDataset } from "../../support/datasets.ts";
import { latch } from "../../support/latch.ts";
import { asking, CRITIC, chain, peers, verdict, withBlock } from "../../support/protocols.ts";
import { agree, button, flawsOf, HOSTILE, region, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

const status = (page: Page, text: string) => page.getByRole("status", { name: "Status" }).getByText(text).waitFor();

test("a reload in the middle of a run keeps the chosen node, and the page follows the run to its end", async () => {
  const held = latch();
  fake.respond = async ({ system }) => {
    if (system === "critic") return verdict(true, `Sound. ${HOSTILE}`);
    if (system !== "b") return `Draft ${HOSTILE}`;
    await held.opened;
    return withBlock(`Final ${HOSTILE}`, { note: HOSTILE });
  };
  const id = await api.start(
    chain(["a", "b"], {
      a: { label: HOSTILE, critic: CRITIC, output: { rows: "integer" } },
      b: { prompt: "Rows: {{node:a.rows}}", output: { note: "string" } },
    }),
  );
  const page = await open(`/runs/${id}`);
  await region(page, "Output").getByText(`Sound. ${HOSTILE}`).waitFor();
  await button(page, `${HOSTILE}, agent, with a critic, completed`).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.waitForURL(/node=b$/);

  await page.reload();
  expect(await button(page, "b, agent, running").getAttribute("aria-pressed")).toBe("true");
  expect(await region(page, "Sent").getByText("This reference was empty").innerText()).toContain("node:a.rows");
  await region(page, "Transcript").getByText(`Draft ${HOSTILE}`).waitFor();

  held.open();
  await status(page, "completed");
  await button(page, "b, agent, completed").waitFor();
  for (const name of ["Answer", "Output", "Transcript"])
    await region(page, name).getByText(`Final ${HOSTILE}`).waitFor();
  await region(page, "Output")
    .getByText(/^Model call/)
    .click();
  await region(page, "Output").getByText("Reply", { exact: true }).waitFor();
  expect(await page.locator("main img, main script").count()).toBe(0);
  expect(await flawsOf(page)).toEqual([]);
});

test("a peer conversation shows who asked whom, in order, on a graph without arrows", async () => {
  fake.respond = ({ system, toolResults }) => {
    if (system === "c" || toolResults.length > 0) return `${system} answers`;
    return asking([system === "a" ? "b" : "c", `${system} wonders`]);
  };
  const { id } = await api.run(peers(["a", "b", "c"]));
  const page = await open(`/runs/${id}`, { width: 390, dark: true });
  await button(page, "a, lead, completed").waitFor();
  await button(page, "c, peer, completed").click();
  await region(page, "Sent").getByText("b wonders").waitFor();
  await region(page, "Transcript").getByText("a answers").waitFor();

  const said = await region(page, "Transcript").getByRole("listitem").allInnerTexts();
  const lines = said.map((text) => text.split("\n")).map((parts) => `${parts.slice(0, 3).join(" ")}: ${parts[4]}`);
  expect(lines.slice(1)).toEqual([
    "a asks b: a wonders",
    "b asks c: b wonders",
    "c replies to b: c answers",
    "b replies to a: b answers",
    "a to user: a answers",
  ]);
  expect(await page.locator(".react-flow__edge-path:not([marker-end])").count()).toBe(3);
  expect(await flawsOf(page)).toEqual([]);
});

test("a workspace's lineage names its head, and a version opens to the SQL that made it", async () => {
  await addDataset(api, "cohort", COHORT, SPLIT);
  fake.respond = working({ cleaner: [transform(IMPUTE), accept()] });
  const { id } = await api.run(chain(["cleaner"], { cleaner: stagedNode("dc") }));
  const page = await open(`/runs/${id}`);
  const versions = region(page, "Workspace").locator("summary");
  await versions.last().click();
  await region(page, "Workspace").getByText(IMPUTE).waitFor();
  expect(await versions.allInnerTexts()).toEqual([
    "v0_raw 60 rows, 4 columns",
    "v1_dc head 60 rows, 4 columns · from v0_raw by cleaner",
  ]);
  await region(page, "Output").getByText("Tool transform").click();
  await region(page, "Output").getByText("coalesce(x").first().waitFor();
  expect(await flawsOf(page)).toEqual([]);
});

test("a paused run is found by its status, resumed with a note that reaches the agent, and cancelled", async () => {
  const [asked, held] = [latch(), latch()];
  await api.run(chain(["other"]));
  fake.respond = () => calling(finish("blocked", { summary: "Which colour?" }));
  const { id, protocol } = await api.run(chain(["a"], { a: { mayPark: true } }));
  const page = await open("/runs");
  await page.getByLabel("Status").selectOption("paused");
  await page.reload();
  await region(page, "Runs").waitFor();
  expect(await page.locator("tbody tr").allInnerTexts()).toEqual([expect.stringContaining(protocol)]);
  expect(await flawsOf(page)).toEqual([]);
  await page.getByLabel("Protocol").selectOption(protocol);
  await page.getByLabel("Status").selectOption("failed");
  await page.getByText("No run matches").waitFor();
  await page.getByLabel("Status").selectOption("");
  await page.getByTitle(id).click();

  fake.respond = () => {
    asked.open();
    return held.opened.then(() => "Done.");
  };
  await page.getByText("Which colour?").first().waitFor();
  await page.getByLabel("Note for the agent").fill("Use teal.");
  await page.keyboard.press("Enter");
  await asked.opened;
  expect(JSON.stringify(fake.calls.at(-1).messages)).toContain("Use teal.");
  await agree(page, "Cancel run");
  await status(page, "cancelled");
  held.open();
});

test("a failed run's page follows it when it is resumed elsewhere", async () => {
  fake.respond = () => ({ error: { status: 400, message: "Malformed" } });
  const { id, status: ended } = await api.run(chain(["a"]));
  expect(ended).toBe("failed");
  const page = await open(`/runs/${id}`);
  await status(page, "failed");
  fake.respond = () => "At last.";
  await api.ok("POST", `/v1/runs/${id}/resume`, {});
  await expect.poll(() => region(page, "Answer").innerText()).toContain("At last.");
});

test("a backlog's run shows each story's outcome and turns, and why a story was left", async () => {
  const parking = calling(write("dns.md", "x"), finish("awaiting_operator", { actions: [HOSTILE] }));
  fake.respond = (call) => (storyOf(call) === "dns" ? parking : building(call));
  const backlog = await putBacklog(api, {
    stories: [...stories("shop", "dns"), { key: "launch", title: "Launch", dependsOn: ["dns"] }],
  });
  const { id, left } = await backlog.run();
  const page = await open(`/runs/${id}`, { width: 390 });
  await page.getByRole("link", { name: "dns" }).click();
  await region(page, "Output").getByText(HOSTILE).waitFor();
  await region(page, "Output").getByRole("heading", { name: "dev turn" }).waitFor();
  expect(await region(page, "Stories").innerText()).toMatch(/shop\s+done.*dns\s+awaiting operator/s);
  expect(await region(page, "Stories left").innerText()).toContain(left[0].reason);
  expect(await page.getByRole("link", { name: "Open in the inbox" }).first().getAttribute("href")).toBe(
    `#/inbox?run=${id}`,
  );
  expect(await flawsOf(page)).toEqual([]);
});
