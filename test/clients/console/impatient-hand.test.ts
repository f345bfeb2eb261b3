import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { building, putBacklog, stories } from "../../support/backlogs.ts";
import { latch } from "../../support/latch.ts";
import { chain } from "../../support/protocols.ts";
import { sweepsOf, TONE } from "../../support/sweeps.ts";
import { agree, button, goAhead, loseReply, region, shows, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

const statusOf = (page: Page) => page.getByRole("status", { name: "Status" });
const focused = (page: Page) => page.evaluate(() => document.activeElement.closest("main") !== null);

async function secondClick(page: Page) {
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

async function failedRun() {
  fake.respond = () => ({ error: { status: 400, message: "Malformed" } });
  const { id } = await api.run(chain(["a"]));
  const held = latch();
  fake.respond = () => held.opened.then(() => "At last.");
  return { id, held };
}

test.each([1280, 390])("at %i px, a double click on Resume cancels nothing, and no control moves", async (width) => {
  const { id, held } = await failedRun();
  const page = await open(`/runs/${id}`, { width });
  const places = () => Promise.all(["Resume", "Cancel run"].map((name) => button(page, name).boundingBox()));
  await page.getByText("Signed in as").waitFor();
  const before = await places();
  await button(page, "Resume").click();
  await shows(statusOf(page), "running");
  await secondClick(page);

  expect(await places()).toEqual(before);
  expect(await page.getByRole("dialog").count()).toBe(0);
  held.open();
  await shows(statusOf(page), "completed");
  expect(await focused(page)).toBe(true);
});

test("Cancel asks first, a second click can't answer for the person, and a run that ended first is reported so", async () => {
  const { id, held } = await failedRun();
  await api.ok("POST", `/v1/runs/${id}/resume`, {});
  const page = await open(`/runs/${id}`);
  await button(page, "Cancel run").click();
  await button(page, "Go back").hover();
  await secondClick(page);
  await button(page, "Cancel the run").hover();
  await secondClick(page);

  held.open();
  await shows(page.locator("[aria-label=Status]"), "completed");
  await goAhead(page);
  await shows(page.getByRole("alert"), "The run had already ended (completed), so nothing was cancelled");
  await button(page, "Go back").click();
  await expect.poll(() => focused(page)).toBe(true);
});

test("a question that is closed while its request is under way comes back if that fails", async () => {
  const { id, held } = await failedRun();
  await api.ok("POST", `/v1/runs/${id}/resume`, {});
  const [page, closed] = [await open(`/runs/${id}`), latch()];
  await page.route("**/cancel", (route) => closed.opened.then(() => route.abort()));
  await agree(page, "Cancel run");
  await expect.poll(() => button(page, "Cancel the run").isDisabled()).toBe(true);
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  closed.open();
  await shows(page.getByRole("dialog"), "No reply came from Consort");
  held.open();
});

test("a resume whose reply was lost leaves no error once the run is seen to go on", async () => {
  const { id, held } = await failedRun();
  const page = await open(`/runs/${id}`);
  await loseReply(page, "/resume");
  await page.getByLabel("Note for the agent").fill("Try again.");
  await button(page, "Resume").click();
  await shows(statusOf(page), "running");
  await expect.poll(() => page.getByLabel("Note for the agent").inputValue()).toBe("");
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  held.open();
});

const STARTS = {
  async run() {
    const name = await api.publish(chain(["a"]));
    return {
      page: `/protocols/${name}`,
      opener: "Run",
      posts: "/v1/runs",
      list: () => api.list(`/v1/runs?protocol=${name}`),
    };
  },
  async sweep() {
    const name = await sweepsOf(api).define(chain(["a"]), { factors: TONE });
    const page = `/experiments/${name}`;
    const seen = new Set<string>();
    async function list() {
      seen.add((await api.get(`/v1${page}`)).sweep);
      return Promise.all([...seen].filter(Boolean).map((id) => api.get(`/v1/sweeps/${id}`)));
    }
    return { page, opener: "Start sweep", posts: "/sweeps", list, fill: "Add replicates" };
  },
  async backlog() {
    fake.respond = building;
    const { name } = await putBacklog(api, { stories: stories("a") });
    const page = `/backlogs/${name}`;
    return {
      page,
      opener: "Run ready stories",
      posts: `${name}/runs`,
      list: () => api.list(`/v1/runs?backlog=${name}`),
    };
  },
};

test.each(Object.keys(STARTS))(
  "a %s that is started again after a lost reply and a reload starts once",
  async (kind) => {
    const { page: path, opener, posts, list, fill } = await STARTS[kind]();
    const page = await open(path);
    await loseReply(page, posts);
    if (fill) await page.getByLabel(fill).fill("1");
    await agree(page, opener);
    await shows(page.getByRole("dialog"), "No reply came from Consort");
    await expect.poll(async () => (await list()).map(({ status }) => status)).toEqual(["completed"]);

    await page.reload();
    await button(page, opener).click();
    await shows(page.getByRole("dialog"), "The last try may have arrived");
    await goAhead(page);
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect(await list()).toHaveLength(1);

    if (fill) await page.getByLabel(fill).fill("1");
    await agree(page, opener);
    await expect.poll(() => list()).toHaveLength(2);
  },
);

test("Start that is submitted twice at once, or clicked twice, makes one request", async () => {
  const { page: path } = await STARTS.run();
  const page = await open(path);
  const [posted, held] = [[], latch()];
  await page.route("**/v1/runs", async (route) => {
    posted.push(route.request().method());
    await held.opened;
    await route.fallback();
  });
  await button(page, "Run").click();
  await page.locator("dialog form").evaluate((form: HTMLFormElement) => [form.requestSubmit(), form.requestSubmit()]);
  await button(page, "Start").dblclick({ force: true });
  held.open();
  await shows(region(page, "Newest run"), "completed");
  expect(posted).toEqual(["POST"]);
});

test("a double click on a story's card leaves its dialog open, and a single click outside closes it", async () => {
  const backlog = await putBacklog(api, { stories: stories("cart") });
  const page = await open(`/backlogs/${backlog.name}`);
  await page.getByRole("link", { name: "Title of cart" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.waitFor();
  await secondClick(page);
  expect(await dialog.isVisible()).toBe(true);
  await page.mouse.down();
  await page.mouse.up();
  await dialog.waitFor({ state: "hidden" });
});
