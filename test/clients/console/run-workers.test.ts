import { expect, test } from "vitest";
import { latch } from "../../support/latch.ts";
import { numbered, supervised } from "../../support/protocols.ts";
import { useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

test("with 100 workers the page stays small, asks about one node, and fetches each message once, gaps too", async () => {
  const held = latch();
  fake.respond = async ({ system }) => {
    if (system === "w3") await held.opened;
    return `${system} reports`;
  };
  const id = await api.start(supervised(numbered(100, "w"), {}, "judge"));
  const page = await open("/runs");
  const asked = new Set<string>();
  const pages: Promise<{ items: { sequence: number }[] }>[] = [];
  page.on("response", (response) => {
    const [, part] = new URL(response.url()).pathname.split(id);
    if (part !== undefined) asked.add(part);
    if (part === "/transcript") pages.push(response.json().catch(() => ({ items: [] })));
  });
  await page.getByTitle(id).click();

  const transcript = page.locator("[aria-label=Transcript]");
  await page.getByText("100 workers · 99 completed · 1 running").waitFor();
  await transcript.getByText("w99 reports").waitFor();
  expect(await transcript.getByText("w3 reports").count()).toBe(0);
  held.open();
  await transcript.getByText("boss reports").nth(1).waitFor();
  await page.getByTitle("boss, supervisor, completed").waitFor();

  const texts = await transcript.locator(".text").allInnerTexts();
  expect(texts.slice(1)).toEqual(["boss", ...numbered(100, "w"), "judge", "boss"].map((node) => `${node} reports`));
  const fetched = (await Promise.all(pages)).flatMap(({ items }) => items.map(({ sequence }) => sequence));
  expect(fetched.toSorted((a, b) => a - b)).toEqual((await api.transcript(id)).map(({ sequence }) => sequence));
  await expect
    .poll(() => [...asked].sort())
    .toEqual(["", "/events", "/nodes/boss", "/nodes/boss/steps", "/spec", "/transcript"]);
  expect(await page.locator(".react-flow__edge").count()).toBe(2);
  expect(await page.locator("*").count()).toBeLessThan(2500);

  await page.getByTitle("w77, worker, completed").click();
  await page.locator("[aria-label=Output]").getByText("w77 reports").waitFor();
});

test("the transcript leaves out the sequences that it is told to, and refuses a list that it can't read", async () => {
  const { id } = await api.run(supervised(["x", "y"]));
  const rest = await api.list(`/v1/runs/${id}/transcript?limit=1&except=1-3,5`);
  expect(rest.map(({ sequence }) => sequence)).toEqual([4, 6]);
  const { status, body } = await api.send("GET", `/v1/runs/${id}/transcript?except=1..3`);
  expect([status, body.errors]).toEqual([422, [{ path: "except", message: expect.stringContaining("1-4,7") }]]);
});
