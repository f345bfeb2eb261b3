import type { Page, Request } from "playwright-core";
import { expect, test } from "vitest";
import { latch } from "../../support/latch.ts";
import { CRITIC, chain, verdict } from "../../support/protocols.ts";
import { box, flawsOf, HOSTILE, region, shows, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

const drafts = (page: Page) => page.locator(".draft .text").allInnerTexts();

/** How many event streams the page has open, of those that it opens from now on. */
function streamsOf(page: Page): () => number {
  const streams = new Set<Request>();
  page.on("request", (request) => request.url().includes("/events") && streams.add(request));
  page.on("requestfinished", (request) => streams.delete(request));
  page.on("requestfailed", (request) => streams.delete(request));
  return () => streams.size;
}

function setVisibility(page: Page, value: DocumentVisibilityState) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "visibilityState", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, value);
}

test("a thread shows its answer's draft through a reload and a lost connection, on one stream", async () => {
  const [first, second] = [latch(), latch()];
  const texts = [`Wrong ${HOSTILE}`, "Right"];
  const verdicts = [first.opened.then(() => verdict(false, "No.")), second.opened.then(() => verdict(true))];
  fake.respond = ({ system }) =>
    system === "critic" ? (verdicts.shift() ?? verdict(true)) : (texts.shift() ?? "Later");
  const protocol = await api.publish({ inputs: { message: "string" }, ...chain(["a"], { a: { critic: CRITIC } }) });
  const page = await open(`/threads/ada?protocol=${protocol}`);
  const messages = page.getByRole("list", { name: "Messages" });
  await box(page, "Message").fill("Hello");
  await page.keyboard.press("Enter");
  await expect.poll(() => drafts(page)).toEqual([`Wrong ${HOSTILE}`]);

  for (let more = 0; more < 7; more++)
    await api.ok("POST", "/v1/runs", { protocol, thread: "ada", input: { message: "x" } });
  const streams = streamsOf(page);
  await page.reload();
  await expect.poll(() => drafts(page)).toEqual([`Wrong ${HOSTILE}`]);
  await expect.poll(() => messages.getByText("queued").count()).toBe(7);
  expect([streams(), await flawsOf(page)]).toEqual([1, []]);
  expect(await page.locator("main img, :is([role=status], [role=alert], [aria-live]) .draft").count()).toBe(0);

  await page.route("**/v1/**", (route) => route.abort());
  await page.evaluate(() => stop());
  await shows(messages.getByRole("alert").first(), "could not be reached");
  first.open();
  await page.unroute("**/v1/**");
  await expect.poll(() => drafts(page)).toEqual(["Right"]);
  second.open();
  await expect.poll(() => messages.innerText()).toMatch(/^Hello\s+Right\s.*Later/s);
});

test("a run's page and its child's show each turn's draft, and hold no stream once hidden or left", async () => {
  const rules = [{ reply: "Canned" }];
  await api.ok("PUT", "/v1/connections/dry", { type: "scripted", rules });
  const later = latch();
  fake.respond = async ({ system }) => {
    if (system === "critic") return { hang: true };
    await later.opened;
    return { text: "Halfway", failMidStream: "hang" };
  };
  const child = await api.publish(
    chain(["inner"], { inner: { model: "dry/any", critic: { ...CRITIC, model: "fake/model" } } }),
  );
  const nodes = { sub: { type: "protocol", protocol: child }, ...chain(["own", "end"]).nodes };
  const protocol = await api.publish({
    strategy: "pipeline",
    pipeline: { maxConcurrency: 2 },
    nodes,
    edges: [
      ["sub", "end"],
      ["own", "end"],
    ],
  });
  const { id } = await api.ok("POST", "/v1/runs", { protocol, stream: true });
  const page = await open("/threads", { width: 390 });
  const streams = streamsOf(page);
  const goTo = (path: string) => page.evaluate((hash) => location.assign(`#${hash}`), path);
  await goTo(`/runs/${id}`);
  const written = region(page, "Being written");
  await expect.poll(() => written.innerText()).toMatch(/Draft of sub \/ inner\s+scripted, not a model\s+Canned/);

  await setVisibility(page, "hidden");
  await expect.poll(streams).toBe(0);
  later.open();
  await setVisibility(page, "visible");
  await expect.poll(() => drafts(page)).toEqual(["Canned", "Halfway"]);
  expect([streams(), await flawsOf(page)]).toEqual([1, []]);

  await goTo(`/runs/${id}~sub`);
  await shows(written, "Draft of inner");
  expect(await drafts(page)).toEqual(["Canned"]);
  await goTo("/threads");
  await expect.poll(streams).toBe(0);
  await api.cancel(id);
});
