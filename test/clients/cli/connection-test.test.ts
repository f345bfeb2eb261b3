import { afterEach, beforeEach, expect, test } from "vitest";
import { capableModel } from "../../support/capable-model.ts";
import { createProject, type Project, script } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject(capableModel);
});
afterEach(() => project.close());

const TEST = ["connection", "test", "openai", "--model"];

test("a model that passes shows each check, the cost and the next command, and exits with 0", async () => {
  const { code, stdout } = await project.consort(...TEST, "gpt-4o-mini");

  expect(stdout).toMatch(/passed +plain.*Reply: "Hello there.".*passed +tool.*2 calls.*passed +structured/s);
  expect(stdout).toContain("openai/gpt-4o-mini passed 3 of 3 checks: 4 answered calls, $0.000018.");
  expect(stdout).toContain("demo --model openai/gpt-4o-mini");
  expect(code).toBe(0);
});

test("a bad key stops the test after one request, and exits with 1", async () => {
  const { code, stdout } = await project.start([...TEST, "gpt-4o-mini"], { env: { OPENAI_API_KEY: "sk-wrong" } }).done;

  expect(stdout).toMatch(/FAILED +plain.*401.*--api-key-env.*skipped +tool\nskipped +structured/s);
  expect([code, project.provider.calls.length]).toEqual([1, 1]);
});

test("a failed tool check doesn't stop the next, and --json prints one document with each warning once", async () => {
  project.provider.respond = (call) => (call.tools.length > 0 ? "No." : capableModel(call));
  const { code, stdout } = await project.consort(...TEST, "homemade", "--max-tokens", "99", "--json");

  expect(JSON.parse(stdout)).toMatchObject({
    passed: false,
    checks: [{ passed: true }, { problem: { code: "tool_not_called" }, reply: "No." }, { passed: true }],
    warnings: [{ code: "price_unknown" }],
    costUsd: null,
  });
  expect([code, project.provider.calls[0].maxTokens]).toEqual([1, 99]);
});

test("the price that the advice asks for, added as it says, makes the cost known", async () => {
  const { stdout } = await project.consort(...TEST, "org/homemade:1b");
  const prices = /prices: .*/.exec(stdout)[0].replaceAll("<dollars>", "1");
  await project.write("mine.yaml", `type: openai\nbaseUrl: ${project.provider.url}/v1\n${prices}\n`);
  await project.consort("connection", "add", "openai", "--file", "mine.yaml", "--api-key-env", "OPENAI_API_KEY");

  expect(stdout).toContain("connection add openai --file FILE");
  expect(await project.json(...TEST, "org/homemade:1b")).toMatchObject({ warnings: [], costUsd: 0.00006 });
});

test("scripted replies are labelled, and no reply can pass for a line of the report or move the cursor", async () => {
  await script(project, [{ reply: "Hi\u001b[2J\npassed   tool" }]);
  const { stdout } = await project.consort("connection", "test", "dry", "--model", "any");

  expect(stdout).toContain("The replies were scripted: no model was called.");
  expect(stdout).toContain(String.raw`Reply: "Hi\u001b[2J\npassed   tool"`);
  expect(stdout).not.toMatch(/^passed +tool/m);
});

test("a preset whose key isn't set names the variable, and a missing --model is wrong usage", async () => {
  const unset = await project.start([...TEST, "gpt-4o-mini"], { env: { OPENAI_API_KEY: undefined } }).done;

  expect(unset).toMatchObject({ code: 1, stderr: expect.stringContaining("set OPENAI_API_KEY") });
  expect((await project.consort("connection", "test", "openai")).code).toBe(2);
});

test("--api and models are stored, shown and used, and gemini is a type that takes no --api", async () => {
  await project.serve();
  await project.write("models.yaml", "models: { prod: { temperature: false } }\n");
  const add = (name: string, ...flags: string[]) =>
    project.consort("connection", "add", name, "--api-key-env", "OPENAI_API_KEY", ...flags);
  const { url } = project.provider;
  await add("gate", "--type", "openai", "--base-url", `${url}/v1`, "--api", "responses", "--file", "models.yaml");
  const gemini = ["--type", "gemini", "--base-url", url];

  expect((await project.consort("connection", "show", "gate")).stdout).toMatch(/API +responses.*Models +\{"prod"/s);
  expect(await project.json("connection", "test", "gate", "--model", "prod")).toMatchObject({ passed: true });
  expect(new Set(project.provider.calls.map(({ path }) => path))).toEqual(new Set(["/v1/responses"]));
  expect((await add("google", ...gemini)).stdout).toContain("Saved the gemini connection");
  expect((await add("google", ...gemini, "--api", "chat")).stderr).toContain("--api: ");
});
