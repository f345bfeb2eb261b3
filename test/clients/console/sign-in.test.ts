import { expect, onTestFinished, test, vi } from "vitest";
import { calling, finish } from "../../support/backlogs.ts";
import type { LocalDeployment } from "../../support/deployment.ts";
import { flawsOf, useConsole } from "./browser.ts";

const { api, fake, open, deployment } = useConsole();

test("a wrong key is refused with the reason, a right one signs in, and revoking it signs out", async () => {
  const { id, key } = await api.ok("POST", "/v1/keys", { name: "reader", scopes: ["read"] });
  const page = await open("/inbox", { key: "" });
  await page.getByLabel("API key").fill("nonsense");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").innerText()).toContain("This key is not known");
  expect(await flawsOf(page)).toEqual([]);

  await page.getByLabel("API key").fill(key);
  await page.keyboard.press("Enter");
  await page.getByRole("navigation", { name: "Sections" }).waitFor();
  expect(page.url()).toMatch(/#\/inbox$/);

  await api.ok("DELETE", `/v1/keys/${id}`);
  await page.getByRole("alert").getByText("it may have been revoked").waitFor();
});

test("a link that is stale, or whose key has dashes, gives the reason and leaves no key in the address", async () => {
  const page = await open("/inbox", { key: "" });
  await page.goto(`${deployment().url}/#key=an-old-key`);
  await page.getByRole("alert").getByText("This key is not known").waitFor();
  expect(page.url()).toMatch(/#\/inbox$/);
});

test("a key that expires in use says when", async () => {
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const page = await open("/runs", await api.ok("POST", "/v1/keys", { name: "brief", scopes: ["read"], expiresAt }));
  await page.getByText("Signed in as").waitFor();
  vi.setSystemTime(expiresAt);
  onTestFinished(() => void vi.useRealTimers());
  expect(await page.getByRole("alert").innerText()).toContain(`This key expired at ${expiresAt}`);
});

test("an operator's key opens on the inbox, and a page that it may not read says so and stops asking", async () => {
  const { key } = await api.ok("POST", "/v1/keys", { name: "on-call", scopes: ["operator"] });
  const page = await open("/", { key: "" });
  await page.clock.install();
  await page.getByLabel("API key").fill(key);
  await page.keyboard.press("Enter");
  await page.getByText("Nothing is waiting for you").waitFor();
  await page.getByRole("link", { name: "Backlogs" }).click();
  expect(await page.getByRole("alert").innerText()).toContain("needs the read scope");

  const asked = new Set<string>();
  page.on("request", (request) => asked.add(new URL(request.url()).pathname));
  const answered = page.waitForRequest(/\/v1\/parks/).then((request) => request.response());
  await Promise.all([answered, page.clock.runFor(20_000)]);
  expect([...asked].filter((path) => path !== "/v1/requests")).toEqual(["/v1/parks"]);
});

test("a list says when Consort can't be reached, and it and the inbox's count recover unasked", async () => {
  const page = await open("/", { key: "" });
  await page.clock.install();
  await page.evaluate((key) => sessionStorage.setItem("consort-key", key), deployment().apiKey);
  await page.route("**/v1/**", (route) => route.abort());
  await page.reload();
  const soon = (text: string) =>
    expect.poll(() => page.clock.runFor(1000).then(() => page.innerText("body"))).toMatch(new RegExp(text));
  await soon("could not be reached");

  fake.respond = () => calling(finish("awaiting_operator", { actions: ["Grant the key"] }));
  const { protocol } = await api.run({ nodes: { a: { prompt: "Go.", mayPark: true } } });
  await page.unrouteAll();
  await soon(`Inbox\\s+1[^]*${protocol}`);
});

test("the local link signs in with a key that is no admin's, and leaves none in the address", async () => {
  const { signInUrl } = (deployment() as LocalDeployment).backend;
  const page = await open("/", { key: "" });
  await page.goto(signInUrl);
  await page.getByRole("navigation", { name: "Sections" }).waitFor();
  expect(page.url()).not.toContain("key");
  expect((await api.send("GET", "/v1/keys", undefined, { key: signInUrl.split("=")[1] })).status).toBe(403);
});

test("the theme follows the system until one is chosen, and the choice outlasts a reload", async () => {
  const page = await open("/runs", { dark: true });
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.getByRole("navigation", { name: "Sections" }).waitFor();
  const dark = await ground();
  await page.getByLabel("Theme").selectOption("light");
  await page.reload();
  await page.getByRole("navigation", { name: "Sections" }).waitFor();
  expect([dark, await ground()]).toEqual(["rgb(18, 20, 25)", "rgb(246, 247, 249)"]);
});
