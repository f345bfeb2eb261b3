import { afterAll, beforeAll, expect, test } from "vitest";
import { CHAIN, createProject, type Project } from "./project.ts";

let project: Project;
beforeAll(async () => {
  project = await createProject();
  await project.serve();
  await project.write("bad.yaml", CHAIN.replace("prompt: Finish", "promt: Finish").replace("openai", "anthropic"));
});
afterAll(() => project.close());

test.for([["check"], ["publish"], ["run"], ["preview", "first"]])(
  "%s reports every problem with its file, line and column",
  async ([command = "", ...rest]) => {
    const { code, stdout, stderr } = await project.consort(command, "bad.yaml", ...rest);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toContain('bad.yaml:5:13: nodes.second.promt: unknown key "promt"; did you mean "prompt"?');
    expect(stderr).toMatch(/bad\.yaml:2:1: model: unknown model connection "anthropic".*set ANTHROPIC_API_KEY/);
  },
);

test("with --json, a refusal is a problem document with positions", async () => {
  const problem = await project.json("publish", "bad.yaml");
  expect(problem.status).toBe(422);
  expect(problem.errors).toContainEqual(expect.objectContaining({ path: "nodes.second.promt", line: 5, column: 13 }));
});

test("check gives findings for a file that isn't YAML, as for any other", async () => {
  await project.write("broken.yaml", "name: a\nnodes: [\n");
  expect(await project.json("check", "broken.yaml")).toMatchObject({ problems: [{ file: "broken.yaml" }] });
});

test("check marks a slip, and a reference in a node's text or a level's, at its own line", async () => {
  const block = (margin: string) => `|\n${`${margin}Words.\n`.repeat(39)}${margin}See {{node:gone}}\n`;
  const nodes = "name: a\nmodel: openai/gpt-5-mini\nnodes:\n  a:\n    label: A\n";
  const levels = `${nodes}    prompt: Go.\nexperiment:\n  factors:\n    tone:\n      bind: [nodes.a.prompt]\n      levels:\n`;
  for (const [text, expected] of [
    [
      `${nodes}     prompt: Go.\n`,
      ":6:6: is not valid YAML: this line is indented by 5 spaces; line it up with line 5",
    ],
    [`${nodes}    prompt: ${block("      ")}`, ":46:11: nodes.a.prompt: "],
    [
      `${levels}        calm: Go.\n        long: ${block(" ".repeat(10))}`,
      ":53:15: experiment.factors.tone.levels.long: ",
    ],
    [`${levels}        - Go.\n        - label: long\n          value: ${block(" ".repeat(12))}`, ":54:17: experiment."],
  ]) {
    await project.write("slip.yaml", text.replaceAll("\n", "\r\n"));
    expect((await project.consort("check", "slip.yaml")).stderr).toContain(`slip.yaml${expected}`);
  }
});

test("a protocol whose connection is missing can still be previewed", async () => {
  await project.write("early.yaml", CHAIN.replace("openai", "later"));
  const { code, stdout, stderr } = await project.consort("preview", "early.yaml", "second");
  expect(code).toBe(0);
  expect(stdout).toContain("── Prompt\nFinish.");
  expect(stderr).toContain("early.yaml:2:1: model: unknown model connection");
});

test("a fault in a rules file is traced to its line", async () => {
  await project.write("rules.yaml", "- reply: a\n- replay: b\n");
  const { stderr } = await project.consort("connection", "add", "dry", "--type", "scripted", "--rules", "rules.yaml");
  expect(stderr).toContain('rules.yaml:2:3: rules.1.replay: unknown key "replay"');
});

test("a key from standard input reaches the provider, and is never printed", async () => {
  const { apiKey, url } = project.provider;
  await project.write("work.yaml", `{ type: openai-compatible, baseUrl: "${url}/v1" }`);
  const args = ["connection", "add", "work", "--file", "work.yaml", "--api-key-stdin"];
  const added = await project.start(args, { input: `${apiKey}\n` }).done;
  const shown = await project.consort("connection", "show", "work");
  expect(await project.consort("run", "chain.yaml", "--model", "work/m")).toMatchObject({ code: 0 });
  expect(shown.stdout).toMatch(/Key +set/);
  expect(JSON.stringify([added, shown])).not.toContain(apiKey);
});

test.for([
  { args: ["--help"], code: 0 },
  { args: ["--version"], code: 0 },
  { args: [], code: 2 },
  { args: ["rnu"], code: 2 },
  { args: ["run", "chain.yaml", "--input", "oops"], code: 2 },
])("consort $args exits $code", async ({ args, code }) => {
  expect(await project.consort(...args)).toMatchObject({ code });
});
