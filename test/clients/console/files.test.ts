import { expect, test } from "vitest";
import { hashOf, png, READER } from "../../support/files.ts";
import { button, flawsOf, HOSTILE, loseReply, region, shows, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

test("a file is chosen for a run, shown with what was sent, and taken again by the next run", async () => {
  await api.ok("PUT", "/v1/protocols/reader", { name: "reader", model: "fake/model", ...READER });
  const page = await open("/protocols/reader");
  await shows(region(page, "Preview"), "input.doc");
  await button(page, "Run").click();
  const dialog = page.getByRole("dialog");
  const choose = (name: string, buffer: Buffer) =>
    dialog.getByLabel("doc").setInputFiles({ name, mimeType: "image/png", buffer });
  await choose("a.png", Buffer.from("1f8b080000", "hex"));
  await shows(dialog, "has the format gz");
  await choose(`${HOSTILE.replace("/", "")}.png`, png());
  await shows(dialog, "image/png, 67 B");
  expect(await flawsOf(page)).toEqual([]);

  await loseReply(page, "/v1/runs");
  await button(page, "Start").click();
  await shows(dialog, "The last try may have arrived");
  await button(page, "Start").click();
  const sent = region(page, "Sent in the newest run");
  await expect.poll(() => sent.getByRole("img").evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(1);
  const [download] = await Promise.all([page.waitForEvent("download"), button(sent, /^Download/).click()]);
  expect([download.suggestedFilename(), await flawsOf(page)]).toEqual([expect.stringMatching(/\.png$/), []]);

  await button(page, "Run").click();
  await shows(dialog, "image/png, 67 B");
  await button(page, "Start").click();
  await expect.poll(() => fake.calls.map(({ files }) => files[0].sha256)).toEqual([hashOf(png()), hashOf(png())]);
  expect(await api.list("/v1/runs")).toHaveLength(2);
});
