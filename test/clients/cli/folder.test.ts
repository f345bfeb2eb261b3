import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { createProject, heldReply, type Project } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject();
});
afterEach(() => project.close());

const isHeld = () => existsSync(join(project.folder, "server.json"));
const callCount = () => project.provider.calls.length;

test("commands started at once on a new folder all work", async () => {
  const results = await Promise.all([1, 2, 3].map(() => project.consort("run", "chain.yaml")));
  expect(results).toMatchObject(Array(3).fill({ code: 0, stdout: "ok" }));
  expect(callCount()).toBe(6);
  expect(isHeld()).toBe(false);
});

test("the holder of a folder waits for another command's run, and says so", async () => {
  const [own, other] = [heldReply("own"), heldReply("other")];
  project.provider.respond = ({ model }) => (model === "other" ? other.reply : own.reply);
  const holder = project.start(["run", "chain.yaml"]);
  await expect.poll(callCount).toBe(1);
  const guest = project.start(["run", "chain.yaml", "--model", "openai/other"]);
  await expect.poll(callCount).toBe(2);

  own.release();
  await expect.poll(() => holder.output.stderr).toContain("Waiting for other commands' runs");
  other.release();
  expect(await guest.done).toMatchObject({ code: 0, stdout: "other" });
  expect(await holder.done).toMatchObject({ code: 0, stdout: "own" });
  expect(callCount()).toBe(4);
});

test("a command whose server is killed takes the folder over, and repeats no finished call", async () => {
  const server = await project.serve();
  project.provider.respond = () => (callCount() === 2 ? { hang: true } : "ok");
  const { done } = project.start(["run", "chain.yaml"]);
  await expect.poll(callCount).toBe(2);
  await server.kill9();
  expect(await done).toMatchObject({ code: 0, stdout: "ok" });
  expect(project.provider.calls.filter(({ prompt }) => prompt.startsWith("Begin"))).toHaveLength(1);
});

test("a detached run goes on with no server started by hand, and its server then leaves", async () => {
  const held = heldReply("later");
  project.provider.respond = () => held.reply;
  const { code, stdout } = await project.consort("run", "chain.yaml", "--detach");
  held.release();
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/^run_\w+\n$/) });
  await expect.poll(isHeld).toBe(false);
  expect(await project.json("show", stdout.trim())).toMatchObject({ status: "completed", output: "later" });
});

test("serve refuses a served folder and a taken port, keeps its key out of logs, and stops cleanly", async () => {
  const server = await project.serve();
  const second = await project.consort("serve", "--port", "0");
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`already served at ${server.url}`) });
  const { port } = new URL(server.url);
  const taken = await project.consort("serve", "--port", port, "--data", "other");
  expect(taken).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${port} is in use`) });

  const { code, stdout, stderr } = await server.stop();
  expect(code).toBe(0);
  expect(stdout).toContain("secrets.json");
  expect(stdout + stderr).not.toContain(server.apiKey);
  expect(isHeld()).toBe(false);
});
