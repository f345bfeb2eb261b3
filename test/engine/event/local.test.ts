import { afterEach, beforeEach, expect, test } from "vitest";
import { createProject, type Project } from "../../clients/cli/project.ts";
import { startReceiver } from "../../support/webhook-receiver.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject(() => "ok");
});
afterEach(() => project.close());

async function addHook(...flags: string[]) {
  const hook = await startReceiver();
  const args = ["connection", "add", "hook", "--type", "webhook", "--url", hook.url, "--secret-stdin", ...flags];
  const added = await project.start(args, { input: `${hook.secret}\n` }).done;
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining(`posted to ${hook.url}`) });
  return hook;
}

test("a command posts its run's event before it exits", async () => {
  const hook = await addHook("--events", "run.paused,run.finished", "--protocols", "chain");
  const { id } = await project.json("run", "chain.yaml");
  expect(hook.events).toMatchObject([{ type: "run.finished", data: { runId: id } }]);

  const { stdout } = await project.consort("connection", "show", "hook");
  expect(stdout).toMatch(/Key:? +set.*run\.paused, run\.finished/s);
});

test("a command exits although the receiver never answers, and a server carries the event on", async () => {
  const hook = await addHook();
  hook.answer = () => "hang";
  expect((await project.consort("run", "chain.yaml")).code).toBe(0);
  expect([hook.requests.length, hook.events]).toEqual([1, []]);

  hook.answer = () => 200;
  await project.serve();
  await expect.poll(() => hook.events).toMatchObject([{ type: "run.finished" }]);
});

test("a try that kill -9 cut short is made again", async () => {
  const hook = await addHook();
  hook.answer = () => "hang";
  const server = await project.serve();
  await project.consort("run", "chain.yaml");
  await expect.poll(() => hook.requests).not.toEqual([]);
  await server.kill9();

  hook.answer = () => 200;
  await project.serve();
  await expect.poll(() => hook.events).toMatchObject([{ type: "run.finished" }]);
});
