import { expect, test } from "vitest";
import { capableModel } from "../../support/capable-model.ts";
import { latch } from "../../support/latch.ts";
import { button, flawsOf, HOSTILE, region, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

/** With the scopes of the local sign-in link, which has no admin. */
async function openDialog(width?: number) {
  await api.ok("PUT", "/v1/protocols/plain", { name: "plain", model: "fake/model", nodes: { a: { prompt: "One" } } });
  const { key } = await api.ok("POST", "/v1/keys", { name: "browser", scopes: ["read", "run", "write", "operator"] });
  const page = await open("/protocols/plain", { key, width });
  await button(page, "Test model").click();
  const dialog = page.getByRole("dialog", { name: "Test a model" });
  const says = (text: string) => expect.poll(() => dialog.getByRole("status").innerText()).toContain(text);
  return { page, dialog, says };
}

test("the protocol's model is tested once, however often the form is submitted meanwhile", async () => {
  const held = latch();
  fake.respond = (call) => held.opened.then(() => capableModel(call));
  const { dialog, says } = await openDialog();
  await dialog.locator("form").evaluate((form: HTMLFormElement) => [form.requestSubmit(), form.requestSubmit()]);
  await says("Running the plain check");
  await button(dialog, "Test").dblclick({ force: true });
  held.open();

  await says("fake/model passed 3 of 3 checks");
  expect(fake.calls).toHaveLength(4);
});

test("the second click of a double click pays nothing, even if the test is over by then", async () => {
  fake.respond = () => ({ error: { status: 401 } });
  const { page, dialog, says } = await openDialog();
  await button(dialog, "Test").click();
  await says("Skipped: tool, structured");
  await button(dialog, "Test").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await dialog.getByLabel("Model").fill("fake/other");
  await button(dialog, "Test").click();

  await says("fake/other passed 0 of 3");
  expect(fake.calls.map(({ model }) => model)).toEqual(["model", "other"]);
});

test("failures show the model's words as text, with advice, on a narrow screen too", async () => {
  await api.ok("PUT", "/v1/connections/unpriced", fake.connection());
  fake.respond = () => HOSTILE;
  const { page, dialog, says } = await openDialog(375);
  await dialog.getByLabel("Model").fill("unpriced/model");
  await button(dialog, "Test").click();

  await says("passed 1 of 3 checks. Cost: unknown.");
  const tool = await region(page, "The tool check").innerText();
  for (const text of ["failed", "without calling the tool", "stronger model", HOSTILE]) expect(tool).toContain(text);
  expect(await dialog.getByText("inputPerMTok").count()).toBe(1);
  expect(await flawsOf(page)).toEqual([]);
});

test("a scripted connection is labelled", async () => {
  await api.ok("PUT", "/v1/connections/dry", { type: "scripted", rules: [{ reply: "Hello." }] });
  const { page, dialog } = await openDialog();
  await dialog.getByLabel("Model").fill("dry/any");
  await button(dialog, "Test").click();

  expect(await region(page, "The plain check").innerText()).toContain("scripted, not a model");
});
