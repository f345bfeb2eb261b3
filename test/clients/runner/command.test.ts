import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli, serve, startCli } from "../../support/cli.ts";
import { makeRepository } from "../../support/repository.ts";

const AGENT = "agent: { command: [./agent] }";

test.each([
  ["pool: p\nbaclogs: [shop]", /:2:1.*unknown key "baclogs"; did you mean "backlogs"/s],
  ["pool: p\nbacklogs: [shop]", /agent.*is required to serve a backlog/s],
  ["pool: p\nagent: { preset: claude, command: [x] }", /:2:1.*exactly one of preset and command/s],
  ["pool: p\ncommands:\n  test: npm test", /:3:3.*must be a list or an object/s],
  ["pool: p\nagent: { command: [x], outagePattern: ( }", /not a regular expression/],
  ["pool: p", /must name a backlog, unless --allow-scripts/],
  [`pool: p\nbacklogs: [shop]\n${AGENT}`, /not the top folder of a git repository/],
  [`pool: p\nbacklogs: [shop]\n${AGENT}\nrepository: gone`, /:4:1.*gone does not exist/s],
])("the configuration %j is refused at once, with its fault", async (text, fault) => {
  const { home } = makeRepository();
  writeFileSync(join(home, "runner.yaml"), text);
  expect(await cli(["runner", "--config", "runner.yaml"], { cwd: home })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(fault),
  });
});

test("a scripts-only runner needs no repository and finds the data folder's server, but ends if its key is refused", async () => {
  const { home } = makeRepository();
  writeFileSync(join(home, "consort-runner.yaml"), "pool: lab");
  const server = await serve(join(home, ".consort"));
  onTestFinished(async () => void (await server.stop()));
  const headers = { authorization: `Bearer ${server.apiKey}` };
  const args = ["runner", "--allow-scripts"];

  const runner = startCli(args, { cwd: home });
  onTestFinished(() => void runner.child.kill());
  await expect
    .poll(async () => (await fetch(`${server.url}/v1/pools/lab/runners`, { headers })).json())
    .toMatchObject({ items: [{ present: true, scripts: true, backlogs: [] }] });
  runner.child.kill("SIGINT");
  expect((await runner.done).code).toBe(0);

  expect(await cli(args, { cwd: home, env: { CONSORT_API_KEY: "wrong" } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("refused the key"),
  });
});
