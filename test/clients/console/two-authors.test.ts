import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { agree, button, flawsOf, goAhead, holdPolls, region, shows, useConsole } from "./browser.ts";

const { api, open } = useConsole();

const yamlOf = (page: Page) => page.getByRole("textbox", { name: "Protocol YAML", exact: true });

/** A page that learns of another's change only by being refused, as if it came between two polls. */
async function openBetweenPolls(name: string) {
  const page = await open(`/protocols/${name}`);
  await yamlOf(page).waitFor();
  await holdPolls(page, new RegExp(`/v1/protocols/${name}$`));
  return page;
}

async function twoAuthors(name: string) {
  const path = `/v1/protocols/${name}`;
  await api.ok("PUT", path, `name: ${name}\nmodel: fake/model\nnodes:\n  a:\n    prompt: One`);
  return { first: await open(`/protocols/${name}`), second: await openBetweenPolls(name), read: () => api.get(path) };
}

async function typeAndPress(page: Page, text: string, action: string) {
  await yamlOf(page).press("Control+End");
  await page.keyboard.insertText(text);
  await button(page, action).click();
}

test("the second to save is told, keeps the typed text, sees the other's, and chooses", async () => {
  const { first, second, read } = await twoAuthors("shared");
  await typeAndPress(first, " by Ann", "Save");
  await first.getByText("Saved", { exact: true }).waitFor();
  await typeAndPress(second, " by Bob", "Publish");

  await second.getByRole("alert").getByText("Someone else saved this draft first").waitFor();
  expect(await read()).toMatchObject({ live: null, draft: { nodes: { a: { prompt: "One by Ann" } } } });
  expect(await yamlOf(second).innerText()).toContain("One by Bob");
  expect(await button(second, "Save").isDisabled()).toBe(true);
  await second.getByText("Their text").click();
  await second.getByRole("group").getByText("One by Ann").waitFor();
  expect(await flawsOf(second)).toEqual([]);

  await yamlOf(first).press("Control+End");
  await first.keyboard.insertText(" again");
  await typeAndPress(second, " and Ann", "Save mine over theirs");
  await goAhead(second);
  await second.getByText("Saved", { exact: true }).waitFor();
  expect((await read()).draft.nodes.a.prompt).toBe("One by Bob and Ann");
  expect(await second.getByRole("alert").count()).toBe(0);

  await agree(first, "Take theirs");
  await expect.poll(() => yamlOf(first).innerText()).toContain("One by Bob and Ann");
  expect(await first.getByRole("alert").count()).toBe(0);
});

test("publishing an unedited page doesn't undo a release that it hasn't shown", async () => {
  const { first, second, read } = await twoAuthors("released");
  await typeAndPress(first, " by Ann", "Publish");
  await first.getByText("Saved and published").waitFor();
  await button(second, "Publish").click();

  await second.getByRole("alert").getByText("nothing was published").waitFor();
  expect(await yamlOf(second).innerText()).toContain("One by Ann");
  expect((await read()).live).toBe(1);
  await typeAndPress(second, " and Bob", "Publish");
  await goAhead(second);
  await second.getByText("revision 2 is live").waitFor();
  expect(await second.getByRole("alert").count()).toBe(0);
});

test("text typed into a protocol that was deleted meanwhile can still be saved", async () => {
  const { second, read } = await twoAuthors("deleted");
  await api.ok("DELETE", "/v1/protocols/deleted");
  await typeAndPress(second, " by Bob", "Save");
  await second.getByText("Saved", { exact: true }).waitFor();
  expect((await read()).draft.nodes.a.prompt).toBe("One by Bob");
});

test("after a publish from elsewhere, the page shows how the draft differs from live, and Publish shows what it undoes", async () => {
  const path = "/v1/protocols/apart";
  const saying = (prompt: string) => `name: apart\nmodel: fake/model\nnodes:\n  a:\n    prompt: ${prompt}\n`;
  await api.ok("PUT", path, saying("Old"));
  await api.ok("POST", `${path}/revisions`, {});
  await api.ok("POST", `${path}/revisions`, { protocol: saying("New") });
  const page = await open("/protocols/apart");
  const difference = region(page, "Difference from live");
  await difference.getByText("The saved draft differs from revision 2, which is live").click();
  await shows(difference, "-    prompt: New\n+    prompt: Old");

  await button(page, "Publish").dblclick();
  await shows(page.getByRole("dialog"), "-    prompt: New\n+    prompt: Old");
  expect(await flawsOf(page)).toEqual([]);
  await page.keyboard.press("Escape");
  await button(page, "Publish").press("Enter");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect((await api.get(path)).live).toBe(2);
  await agree(page, "Roll back");
  await difference.waitFor({ state: "detached" });
  expect((await api.get(path)).live).toBe(1);
});

test("a rollback that was asked about before another's release is refused", async () => {
  const path = "/v1/protocols/rolled";
  const publish = (prompt: string) =>
    api.ok("POST", `${path}/revisions`, {
      protocol: { name: "rolled", model: "fake/model", nodes: { a: { prompt } } },
    });
  await publish("One");
  await publish("Two");
  const page = await open("/protocols/rolled");
  await button(page, "Roll back").click();
  await publish("Three");
  await page.getByText("revision 3 is live").waitFor();
  await goAhead(page);
  await shows(page.getByRole("dialog").getByRole("alert"), "Someone else has changed");
  expect((await api.get(path)).live).toBe(3);
});
