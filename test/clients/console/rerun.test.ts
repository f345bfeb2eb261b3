import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { latch } from "../../support/latch.ts";
import { chain } from "../../support/protocols.ts";
import { button, flawsOf, goAhead, HOSTILE, loseReply, region, shows, useConsole } from "./browser.ts";

const { api, fake, callers, open } = useConsole();

const AGAIN = "Run again, reusing this run";
const IDS = ["a", "b", "c"];

const runsOf = ({ protocol }) => api.list(`/v1/runs?protocol=${protocol}`);
const revisionIn = (page: Page) => page.getByRole("dialog").getByRole("combobox", { name: "Revision" });

/** Publishes a trial revision with another prompt for `b`. */
function mend({ protocol: name }, prompt: string) {
  const protocol = { name, model: "fake/model", ...chain(IDS, { b: { prompt } }) };
  return api.ok("POST", `/v1/protocols/${name}/revisions`, { protocol, live: false });
}

async function rerun(source, more = {}) {
  const body = { protocol: source.protocol, reuse: { run: source.id }, ...more };
  return api.wait((await api.ok("POST", "/v1/runs", body)).id);
}

test("running again from a node offers the newest revision with its changes, and shows what was reused", async () => {
  const source = await api.run(chain(IDS));
  await mend(source, "Mended.");
  fake.calls.length = 0;
  const page = await open(`/runs/${source.id}?node=b`);
  await button(page, "Run again from here").click();
  await shows(region(page, "Changes"), "Mended.");
  expect(await revisionIn(page).inputValue()).toBe("2");
  expect(await flawsOf(page)).toEqual([]);
  await button(page, "Start").dblclick();

  await region(page, "Reuse").waitFor();
  await button(page, "c, agent, completed").waitFor();
  expect(await runsOf(source)).toMatchObject([
    { revision: 2, reuse: { run: source.id, from: "b" } },
    { id: source.id },
  ]);
  expect(callers()).toEqual(["b", "c"]);
  await shows(
    region(page, "Reuse"),
    `A rerun of ${source.id}, afresh from b. Reused: 1 turn, which saved 1 model call and $`,
  );
  await button(page, "a, agent, completed, reused").click();
  await shows(region(page, "Output"), `Reused from ${source.id}`);
  await shows(region(page, "Output").locator("summary"), "reused");
  expect(await flawsOf(page)).toEqual([]);
});

test("the saved draft can be run, and the live revision stays as it is", async () => {
  const source = await api.run(chain(IDS));
  const [name, path] = [source.protocol, `/v1/protocols/${source.protocol}`];
  await api.ok("PUT", path, { name, model: "fake/model", ...chain(IDS, { c: { prompt: "Drafted." } }) });
  const page = await open(`/runs/${source.id}`);
  await button(page, AGAIN).click();
  await revisionIn(page).selectOption("draft");
  await shows(region(page, "Changes"), "Drafted.");
  await goAhead(page);
  await shows(region(page, "Reuse"), "2 turns");
  await expect.poll(() => fake.calls.at(-1).prompt).toContain("Drafted.");
  expect((await api.get(path)).live).toBe(1);
});

test("a start whose reply is lost is sent again unchanged, though a newer revision has come since", async () => {
  const source = await api.run(chain(IDS));
  await mend(source, "Mended.");
  const page = await open(`/runs/${source.id}`);
  await loseReply(page, "/v1/runs");
  await button(page, AGAIN).click();
  await revisionIn(page).selectOption("1");
  await goAhead(page);
  await shows(page.getByRole("dialog"), "The last try may have arrived");

  await mend(source, "Mended again.");
  await page.reload();
  await button(page, AGAIN).click();
  await revisionIn(page).waitFor();
  await goAhead(page);
  await shows(region(page, "Reuse"), "3 turns");
  expect((await runsOf(source)).map(({ revision }) => revision)).toEqual([1, 1]);
});

test("a run that is going can't be run again, nor any with a read key; a run key needs no list of revisions", async () => {
  const held = latch();
  fake.respond = () => held.opened.then(() => "Said.");
  const id = await api.start(chain(IDS));
  const keyWith = (scope: string) => api.ok("POST", "/v1/keys", { name: scope, scopes: [scope] });
  const page = await open(`/runs/${id}`, await keyWith("run"));
  await button(page, AGAIN).hover();
  await shows(page.getByRole("tooltip"), "The run is still going.");
  held.open();
  await button(page, AGAIN).click();
  await shows(revisionIn(page), "The live one");
  await goAhead(page);
  await shows(region(page, "Reuse"), "3 turns");

  const reader = await open(`/runs/${id}`, await keyWith("read"));
  for (const name of [AGAIN, "Run again from here"]) {
    await button(reader, name).hover();
    await shows(reader.getByRole("tooltip"), "lacks the run scope");
  }
});

test.each([
  { width: 1280, dark: false },
  { width: 390, dark: true },
])("a rerun is compared with its source, and a model's text stays text: %j", async (screen) => {
  fake.respond = ({ prompt }) => (prompt.startsWith("Mended") ? `Kept\nNow ${HOSTILE}` : "Kept\nNow plain");
  const source = await api.run(chain(IDS));
  await mend(source, "Mended.");
  const page = await open(`/runs/${(await rerun(source, { revision: 2 })).id}`, screen);
  await page.getByRole("link", { name: /^Compare with/ }).click();

  await shows(region(page, "Run A"), source.id);
  await shows(region(page, "b"), "Differs: prompt, text");
  const [before, after] = [".removed", ".added"].map((side) => region(page, "b").locator(side).last());
  expect([await before.locator("del").innerText(), await after.innerText()]).toEqual(["plain", `Now ${HOSTILE}`]);
  expect((await before.boundingBox()).y === (await after.boundingBox()).y).toBe(screen.width > 700);
  expect(await page.locator("main img, main script").or(region(page, "a")).count()).toBe(0);

  await page.getByRole("link", { name: "All turns" }).click();
  await shows(region(page, "a"), "reused");
  expect(await flawsOf(page)).toEqual([]);
  await region(page, "b").getByRole("link", { name: "Open in A" }).click();
  await page.waitForURL(new RegExp(`${source.id}\\?node=b$`));
});

test("a deleted source is named without a link, and another run can be chosen", async () => {
  const source = await api.run(chain(IDS));
  const [run, other] = [await rerun(source), await rerun(source)];
  await api.ok("DELETE", `/v1/runs/${source.id}`);
  const page = await open(`/runs/${run.id}`);
  await shows(region(page, "Reuse"), `${source.id} (deleted)`);
  expect(await page.getByRole("link", { name: source.id }).count()).toBe(0);

  await page.getByRole("link", { name: /^Compare with/ }).click();
  await shows(page.getByRole("main"), "The run that it reused has been deleted");
  await page.getByRole("combobox", { name: "Compare with" }).selectOption(other.id);
  await shows(page.getByRole("main"), "No turn differs");
});

test("a strict replay of an export links to neither a protocol nor a source", async () => {
  const source = await api.run(chain(IDS));
  const file = await (await fetch((await api.get(`/v1/runs/${source.id}/export`)).url)).arrayBuffer();
  const { id, upload } = await api.ok("POST", "/v1/run-exports", { bytes: file.byteLength });
  await fetch(upload.url, { method: "PUT", headers: upload.headers, body: file });
  const document = { name: source.protocol, model: "fake/model", ...chain(IDS) };
  const page = await open(`/runs/${(await rerun(source, { document, reuse: { export: id, strict: true } })).id}`);

  await shows(region(page, "Reuse"), `A strict replay of an export of ${source.id}`);
  await shows(page.getByRole("main"), `${source.protocol} not published`);
  expect(await page.getByRole("link", { name: new RegExp(`${source.id}|${source.protocol}`) }).count()).toBe(0);
});
