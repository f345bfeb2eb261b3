import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { findHolder } from "../../../lib/hosts/local/holder.ts";
import { apiOf } from "../../support/api.ts";
import { trackedPrograms } from "../../support/programs.ts";
import { createProject, type Project, requestIdIn, runIdIn } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject();
});
afterEach(() => project.close());

const FLAG = "--allow-commands";
const calling = (tool: string, more = {}) => ({ name: "team", nodes: { a: { type: "tool", tool, ...more } } });

async function serveWithFlag() {
  const server = project.start(["serve", "--port", "0", FLAG]);
  await expect.poll(() => server.output.stdout).toContain("an admin key can run any program");
  const holder = await findHolder(project.folder);
  return { ...server, api: apiOf(() => holder) };
}

test("a program is found on the PATH and runs where it was added, for a detached run too", async () => {
  await mkdir(join(project.cwd, "tools"));
  await project.write("tools/greet.cjs", "exports.handler = () => process.env.WORD.length;");
  await project.write("tools/greet.yaml", "{ type: lambda, localHandler: greet.cjs, tools: [{ name: greet }] }");
  await project.write("team.yaml", JSON.stringify(calling("fn/greet")));
  const { command, cwd } = trackedPrograms().server;
  const add = (...args: string[]) =>
    project.start(["connection", "add", FLAG, ...args], { env: { WORD: "four" } }).done;
  await add("fn", "--file", "tools/greet.yaml", "--env", "WORD");
  await add("own", "--type", "mcp", "--", "node", join(cwd, command[1]), command[2], "--json");

  expect((await project.consort("connection", "test", "own", FLAG)).stdout).toMatch(/passed +own offers 7 tools/);
  expect((await project.consort("connection", "show", "fn")).stdout).toMatch(/greet.cjs.*tools\n.*WORD/s);
  const { id } = await project.json("run", "team.yaml", "--detach", FLAG);
  await expect.poll(() => findHolder(project.folder), { timeout: 30_000 }).toBeUndefined();
  const holder = await project.serve();
  expect((await apiOf(() => holder).get(`/v1/runs/${id}`)).output).toBe("4");
});

test("a stray word after the name of another type of connection is a mistake of usage, and is not repeated", async () => {
  const { code, stderr } = await project.consort("connection", "add", "gpt", "--type", "openai", "sk-4471");
  expect([code, stderr]).toEqual([2, expect.stringContaining("Too many arguments")]);
  expect(stderr).not.toContain("sk-4471");
});

test("without the flag no program is stored, listed or called, whoever stored it and whatever a client says", async () => {
  const { server, handler, started } = trackedPrograms();
  const first = await serveWithFlag();
  await first.api.ok("PUT", "/v1/connections/own", server);
  await first.api.ok("PUT", "/v1/connections/fn", handler);
  first.child.kill();
  await first.done;
  const holder = await project.serve();
  const api = apiOf(() => holder);

  for (const [name, tool, connection] of [
    ["own", "count", server],
    ["fn", "echo", handler],
  ]) {
    const refusals = [
      await api.send("PUT", "/v1/connections/new", connection),
      await api.send("GET", `/v1/connections/${name}/tools`),
    ];
    expect(refusals.map(({ body }) => [body.status, body.detail.includes(FLAG)])).toEqual([
      [422, true],
      [409, true],
    ]);
    const { status, error } = await api.run({ ...calling(`${name}/${tool}`), model: undefined });
    expect([status, error.message]).toEqual(["paused", expect.stringContaining(FLAG)]);
  }
  const { code, stderr } = await project.consort("connection", "test", "own", FLAG);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`no effect: process ${holder.child.pid} holds`)]);
  expect(started()).toEqual([]);
});

test("a call that is approved without the flag waits for a resume that has it", async () => {
  const { server, started } = trackedPrograms();
  await project.write("own.json", JSON.stringify(server));
  await project.write("team.yaml", JSON.stringify(calling("own/count", { approve: true })));
  await project.consort("connection", "add", "own", "--file", "own.json", FLAG);
  const asked = await project.consort("run", "team.yaml", FLAG);
  const before = started();

  const approved = await project.consort("approve", requestIdIn(asked.stderr + asked.stdout));
  expect([approved.code, approved.stderr, started()]).toEqual([3, expect.stringContaining(FLAG), before]);
  expect((await project.json("resume", runIdIn(asked.stderr), FLAG)).output).toBe("1");
});

test.each(["SIGKILL", "SIGTERM"] as const)(
  "after %s to the backend, no program or child of one is left",
  async (signal) => {
    const { server, handler, alive } = trackedPrograms();
    const { api, child } = await serveWithFlag();
    await api.ok("PUT", "/v1/connections/own", server);
    await api.ok("PUT", "/v1/connections/fn", handler);
    project.provider.respond = ({ messages }) => ({
      toolCalls: [{ name: messages.length === 1 ? "children" : "hang", arguments: {} }],
    });
    await api.start({
      model: "openai/gpt-5-mini",
      nodes: { a: { prompt: "Go.", tools: ["own/children", "fn/hang"] } },
    });
    // The idle server with its two children, and the stuck handler with its one.
    await expect.poll(alive).toHaveLength(5);

    child.kill(signal);
    await expect.poll(alive).toEqual([]);
  },
);
