import { expect, test } from "vitest";
import { button, region, useConsole } from "./browser.ts";

const { api, open } = useConsole();

const START = "name: draft\nmodel: fake/model\nnodes:\n  a:\n    label: A\n";

test("the editor marks a slip, and a bad reference deep in a block, each on its own line", async () => {
  await api.ok("PUT", "/v1/protocols/draft", `${START}    prompt: Go.\n`);
  const page = await open("/protocols/draft");
  const editor = page.getByRole("textbox", { name: "Protocol YAML" });
  const block = `    prompt: >-\n${"      Words.\n".repeat(39)}      See {{node:gone}}\n`;

  for (const [rest, problem, marked] of [
    ["     prompt: Go.\n", /^Line 6 .*indented by 5 spaces; line it up with line 5/, "prompt: Go."],
    ['    prompt: "Go.\n    system: s\n', /^Line 6 .*this quote is never closed/, '"Go.'],
    [block, /^Line 46 nodes.a.prompt: .*"gone"/, "{{node:gone}}"],
  ] as const) {
    await editor.press("Control+a");
    await page.keyboard.insertText(START + rest);
    await button(region(page, "Problems"), problem).click();
    await expect.poll(async () => (await page.locator(".cm-lintRange-error").allInnerTexts()).join("")).toBe(marked);
  }
});

test.for([
  ["text", "  a:\n    prompt: &shared Go.\n  b:\n    prompt: *shared\n"],
  ["node", "  a: &shared\n    prompt: Go.\n  b:\n    <<: *shared\n"],
])("editing the prompt of an anchored %s in the inspector changes no other node", async ([name, nodes]) => {
  await api.ok("PUT", `/v1/protocols/${name}`, `name: ${name}\nmodel: fake/model\nnodes:\n${nodes}edges: [[a, b]]\n`);
  const page = await open(`/protocols/${name}?node=a`);
  await page.getByRole("textbox", { name: "Prompt", exact: true }).press("Control+End");
  await page.keyboard.type(" Now: fast.");
  await button(page, "Save").click();

  const saved = async () => (await api.get(`/v1/protocols/${name}`)).draft.nodes;
  await expect.poll(saved).toMatchObject({ a: { prompt: "Go. Now: fast." }, b: { prompt: "Go." } });
});
