import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { openDecision } from "../../support/decisions.ts";
import { agree, box, button, goAhead, shows, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

const put = (name: string, source: string) => api.ok("PUT", `/v1/protocols/${name}`, source);
const simple = (name: string) => `name: ${name}\nmodel: fake/model\nnodes:\n  a:\n    prompt: One\n`;
const go = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();
const newKey = () => api.ok("POST", "/v1/keys", { name: "author", scopes: ["read", "write"] });

async function append(page: Page, text: string) {
  await box(page, "Prompt").press("Control+End");
  await page.keyboard.type(text);
}

async function signIn(page: Page) {
  await page.getByLabel("API key").fill((await newKey()).key);
  await page.keyboard.press("Enter");
}

test("an answer survives a suggestion, a link and a reload", async () => {
  const { backlog } = await openDecision(api, fake);
  const page = await open(`/inbox?backlog=${backlog.name}`);
  const answer = page.getByLabel("Your answer");
  await answer.fill("Tea is dear");
  for (const name of ["Tea", "Coffee"]) await page.getByRole("radio", { name }).check();
  await go(page, "Runs");
  await page.getByRole("heading", { name: "Runs" }).waitFor();
  await page.goBack();
  await answer.waitFor();
  await page.reload();
  expect(await answer.inputValue()).toBe("Coffee\nTea is dear");
  expect(await page.getByRole("radio", { name: "Coffee" }).isChecked()).toBe(true);
});

test("a run's inputs survive Escape and a reload", async () => {
  await put("asked", `${simple("asked")}inputs: { topic: string }`);
  const page = await open("/protocols/asked");
  await button(page, "Run").click();
  await page.getByLabel("topic", { exact: true }).fill("owls");
  await page.keyboard.press("Escape");
  await page.reload();
  await button(page, "Run").click();
  expect(await page.getByLabel("topic", { exact: true }).inputValue()).toBe("owls");
});

test("an edit survives a link, a reload, another's save, a revoked key and a closed tab", async () => {
  const windows = (text: string) => text.replaceAll("\n", "\r\n");
  await put("kept", windows(simple("kept")));
  const { id, key } = await newKey();
  const first = await open("/protocols/kept", { key });
  await append(first, " more");
  await go(first, "Protocols");
  await shows(first.getByRole("row", { name: "kept" }), "unsaved changes");
  await first.reload();
  await go(first, "kept");
  await put("kept", `${windows(simple("kept"))}# Another's`);
  await shows(first.getByRole("alert"), "Someone else saved");
  await api.ok("DELETE", `/v1/keys/${id}`);
  await first.getByText("Sign in again to go on with what you typed").waitFor();

  const [page, address] = [await first.context().newPage(), first.url()];
  await first.close();
  await page.goto(address);
  await signIn(page);
  await agree(page, "Save mine over theirs");
  await page.getByText("Saved", { exact: true }).waitFor();
  expect((await api.get("/v1/protocols/kept")).source).toBe(windows(simple("kept").replace("One", "One more")));
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual([]);
});

test("each of two tabs gets its own text back", async () => {
  await put("tabs", simple("tabs"));
  const first = await open("/protocols/tabs");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await signIn(second);
  await append(first, " first");
  await append(second, " second");
  await Promise.all([first.reload(), second.reload()]);
  expect([await box(first, "Prompt").innerText(), await box(second, "Prompt").innerText()]).toEqual([
    "One first",
    "One second",
  ]);
});

test("signing out asks, names the page, and leaves nothing for the next person", async () => {
  await put("private", simple("private"));
  const page = await open("/protocols/private");
  await append(page, " secret");
  await button(page, "Sign out").click();
  await shows(page.getByRole("dialog"), "protocols/private");
  await goAhead(page);
  await page.getByLabel("API key").waitFor();
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).toBe("[{},{}]");
});

test("with the browser's storage full, the text stays on the page, and leaving asks", async () => {
  await put("full", simple("full"));
  const page = await open("/protocols/full");
  await box(page, "Prompt").click();
  await page.evaluate(() => {
    for (let size = 2 ** 23, item = 0; size >= 1; ) {
      try {
        localStorage.setItem(String(item++), "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await append(page, " more");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.type()));
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect([await asked, await box(page, "Prompt").innerText()]).toEqual(["beforeunload", "One more"]);
});
