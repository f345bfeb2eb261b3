import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { asking, numbered, peers, supervised } from "../../support/protocols.ts";
import { flawsOf, region, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();

/** Each message's speakers and text, indented as deep as it is nested. */
function outlineOf(transcript: Locator): Promise<string[]> {
  return transcript.locator("li").evaluateAll((items) =>
    items.map((item) => {
      const depth = items.filter((other) => other !== item && other.contains(item)).length;
      const heading = [...item.querySelectorAll(":scope > .row > :not(time)")].map((part) => part.textContent);
      return `${"  ".repeat(depth)}${heading.join(" ")}: ${item.querySelector(".text")?.textContent?.slice(0, 9)}`;
    }),
  );
}

test("a peer's reply is nested in its question, looks unlike it, and names nodes as the graph does", async () => {
  fake.respond = ({ system, toolResults }) => {
    if (toolResults.length > 0) return `${system} answers`;
    if (system === "a") return asking(["b", "a wonders"], ["c", "a muses"]);
    return system === "b" ? asking(["c", "b wonders"]) : asking(["b", "c wonders"]);
  };
  const labels = { a: { label: "Planner" }, b: { label: "Budget" }, c: { label: "Local guide" } };
  const { id } = await api.run({ ...peers(["a", "b", "c"], labels), limits: { peerCalls: 3 } });
  const page = await open(`/runs/${id}`, { width: 390 });
  const transcript = region(page, "Transcript");
  await transcript.getByText("a answers").waitFor();

  const outline = await outlineOf(transcript);
  expect(outline.slice(1).map((line) => line.replace(/(rejected):.*/, "$1"))).toEqual([
    "Planner asks Budget: a wonders",
    "  Budget asks Local guide: b wonders",
    "    Local guide asks Budget: c wonders",
    "      Budget to Local guide rejected",
    "    Local guide replies to Budget: c answers",
    "  Budget replies to Planner: b answers",
    "Planner asks Local guide: a muses",
    "  Local guide asks Budget: c wonders",
    "    Budget to Local guide rejected",
    "  Local guide replies to Planner: c answers",
    "Planner to user: a answers",
  ]);
  const groundOf = (text: string) =>
    transcript.getByText(text).evaluate(({ parentElement }) => getComputedStyle(parentElement).backgroundColor);
  expect(await groundOf("b answers")).not.toBe(await groundOf("a wonders"));
  expect(await flawsOf(page)).toEqual([]);
});

test.for([390, 1280])("at %i px, each of 100 workers shows the number that tells it apart", async (width) => {
  fake.respond = () => "Done.";
  const { id } = await api.run(supervised(numbered(100, "worker_of_the_region_")));
  const page = await open(`/runs/${id}`, { width });
  await page.getByText("100 workers · 100 completed").waitFor();

  const endings = await page.locator("[data-node^=worker] strong").evaluateAll((names) =>
    names.map((name) => {
      const text = name.lastChild?.firstChild ?? name;
      const range = document.createRange();
      range.selectNodeContents(text);
      const clip = Math.min(...[name, text.parentElement].map((box) => box.getBoundingClientRect().right));
      return range.getBoundingClientRect().right <= clip + 0.5 ? text.textContent : "cut off";
    }),
  );
  expect(endings).toEqual(numbered(100, ""));
});

test("a computed number is rounded wherever it shows, with its digits a hover away, and a given one is not", async () => {
  const code = "const main = ({ inputs }) => ({ f1: inputs.share * 2.5, folds: [2 / 3], price: 1234567.89 });";
  const output = { f1: "number", folds: "array", price: "number" };
  const protocol = {
    inputs: { share: "number" },
    nodes: { scorer: { type: "script", language: "javascript", code, output } },
  };
  const { id } = await api.run(protocol, { share: 1 / 3 });
  const page = await open(`/runs/${id}`);

  for (const name of ["Answer", "Output", "Transcript"]) {
    const values = region(page, name).locator(".run-fields dd");
    await expect.poll(() => values.allInnerTexts()).toEqual(["0.8333", "[0.6667]", "1234567.89"]);
    expect(await values.first().getAttribute("title")).toBe(String((1 / 3) * 2.5));
  }
  expect(await region(page, "Input").innerText()).toContain("0.3333333333333333");
});

test("a direct link to any page loads four files at most, and a page with no graph or plot a small part", async () => {
  fake.respond = () => "Done.";
  const name = await api.publish({ nodes: { a: { prompt: "Go." } } });
  await api.ok("PUT", `/v1/experiments/${name}`, { protocol: name });
  const { id } = await api.run({ nodes: { a: { prompt: "Go." } } });
  const large = [`/protocols/${name}`, `/runs/${id}`, `/experiments/${name}`];

  for (const path of [...large, "/protocols", "/runs", "/experiments", "/backlogs", "/backlogs/none", "/inbox"]) {
    const page = await open(path);
    await page.getByRole("heading", { level: 1 }).waitFor();
    const loaded = await page.evaluate(() =>
      performance.getEntriesByType("resource").map((entry) => entry.toJSON() as PerformanceResourceTiming),
    );
    const files = loaded.filter(({ name }) => !name.includes("/v1/"));
    const kilobytes = files.reduce((sum, { encodedBodySize }) => sum + encodedBodySize / 1000, 0);
    expect(files.length, path).toBe(large.includes(path) ? 4 : 3);
    expect(kilobytes, path).toBeLessThan(large.includes(path) ? 750 : 250);
  }
});
