import { createRequire } from "node:module";
import { expect, onTestFinished, test } from "vitest";
import { localPrograms } from "../../../lib/platform/local/programs/index.ts";
import { clock, elapse } from "../../support/clock.ts";
import { startLocalDeployment } from "../../support/deployment.ts";
import { latch } from "../../support/latch.ts";
import { DATABASE, trackedPrograms } from "../../support/programs.ts";
import { chain } from "../../support/protocols.ts";
import { useWorld } from "../../support/world.ts";

const { api, fake, deployment, stored } = useWorld(() => startLocalDeployment({ allowCommands: true, clock }));

const put = (connection: object) => api.ok("PUT", "/v1/connections/own", connection);
const agent = (node = {}) => chain(["a"], { a: { tools: ["own/*"], ...node } });

/** The model calls these tools one after another, and then answers with their results. */
function callInTurn(...names: string[]) {
  const heard = new Map<string, string[]>();
  fake.respond = ({ messages, toolResults, prompt }) => {
    const results = messages.length === 1 ? [] : [...heard.get(prompt), toolResults.at(-1).text];
    heard.set(prompt, results);
    const name = names[results.length];
    return name ? { toolCalls: [{ name, arguments: {} }] } : JSON.stringify(results);
  };
}

async function resultsOf(...names: string[]): Promise<string[]> {
  callInTurn(...names);
  const run = await api.run(agent());
  expect(run).toMatchObject({ status: "completed" });
  return JSON.parse(run.output);
}

test("a stdio server gets only the listed variables, whose values are secrets, and its noise is passed over", async () => {
  const { server, alive } = trackedPrograms();
  const view = await put({ ...server, env: { DATABASE, HOME: "/nowhere/home" } });
  const [env, ...rest] = await resultsOf("env", "noise", "children");

  expect([JSON.parse(env), rest]).toEqual([{ DATABASE: "[redacted]", HOME: "/nowhere/home" }, ["Heard", "Started"]]);
  expect([view.envNames, view.env, alive()]).toEqual([["DATABASE", "HOME"], undefined, []]);
  const [record] = (await stored("connections", "none")).filter((text) => text.includes('"own"'));
  expect([JSON.parse(record).format, `${record}${deployment().logs}`.includes("Pw-7731")]).toEqual([2, false]);
});

test("the reference server, which speaks the protocol of 2025, serves a tool node", async () => {
  const program = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
  await api.send("DELETE", "/v1/connections/own");
  await put({ type: "mcp", command: [process.execPath, program, "stdio"] });
  const run = await api.run({ nodes: { a: { type: "tool", tool: "own/echo", arguments: { message: "Hi" } } } });

  expect(run.output).toBe("Echo: Hi");
});

test("two runs at once each keep a process of their own for the whole turn", async () => {
  await put(trackedPrograms().server);
  callInTurn("count", "count");
  const { respond } = fake;
  const bothCounted = latch();
  let counted = 0;
  fake.respond = async (call) => {
    if (call.messages.length > 1 && ++counted === 2) bothCounted.open();
    if (call.messages.length > 1) await bothCounted.opened;
    return respond(call);
  };
  const runs = await Promise.all(["One.", "Two."].map((prompt) => api.run(agent({ prompt }))));

  expect(runs.map((run) => run.output)).toEqual(['["1","2"]', '["1","2"]']);
});

test.each([
  ["crash", /unknown.*exited with code 3.*Can't reach \[redacted]$/],
  ["hang", /unknown.*No answer came within 4 s/],
  ["flood", /over 5 MB/],
])("after a %s the model is told, nothing is left running, and a new process serves it", async (tool, told) => {
  const { server, alive } = trackedPrograms();
  await put({ ...server, ...(tool === "hang" && { timeoutSeconds: 4 }) });

  expect(await resultsOf("count", tool, "count", "count")).toEqual([
    "1",
    expect.stringMatching(told),
    expect.stringMatching(/not run.*session.*lost/),
    "1",
  ]);
  expect(alive()).toEqual([]);
});

test("a server is stopped during a long wait for approval, and the approved call still runs", async () => {
  const { server, alive } = trackedPrograms();
  await put(server);
  callInTurn("count", "noise");
  const { id } = await api.run(agent({ approve: ["own/noise"] }));
  expect(alive()).toHaveLength(1);
  await elapse(15 * 60_000);
  await expect.poll(alive).toEqual([]);

  const [request] = await api.list(`/v1/requests?state=open&run=${id}`);
  await api.ok("POST", `/v1/requests/${request.id}/answer`, { approved: true });
  expect(JSON.parse((await api.wait(id)).output)).toEqual(["1", expect.stringMatching(/session.*lost.*\nHeard$/)]);
});

test("a local handler gets Lambda's event, and its error, exit and timeout each reach the model", async () => {
  const { handler, alive } = trackedPrograms();
  await put(handler);
  const [echo, ...errors] = await resultsOf("echo", "fail", "exit");
  await put({ ...handler, timeoutSeconds: 1 });
  errors.push(...(await resultsOf("hang")));

  expect(JSON.parse(echo)).toEqual({
    arguments: {},
    idempotencyKey: expect.any(String),
    runId: expect.stringMatching(/^run_/),
    node: "a",
    variables: ["DATABASE", "PIDS"],
    globals: ["crypto"],
  });
  const told = [/RangeError: No access to \[redacted]$/, /unknown.*exited with code 4/, /unknown.*within 1 s/];
  expect([errors, alive()]).toEqual([told.map((text) => expect.stringMatching(text)), []]);
});

test.each([
  ["server", { command: ["no-such-program"] }, 'no program "no-such-program" on the PATH'],
  ["server", { command: ["./programs.ts"] }, "EACCES"],
  ["server", { command: [process.execPath, "absent.js"] }, "Cannot find module"],
  ["server", { cwd: "/no/such/folder" }, "is not a folder"],
  ["handler", { localHandler: "absent.mjs" }, "Cannot find module"],
  ["handler", { localHandler: "local-handler.js#other" }, "exports no function named other"],
])("a %s with %j pauses the run before its model is paid", async (kind, change, words) => {
  await put({ ...trackedPrograms()[kind], ...change });
  const { status, error } = await api.run(agent());

  expect([status, error.code, fake.calls]).toEqual(["paused", "connection_unusable", []]);
  expect(error.message).toContain(words);
});

test("stored variables are kept for the same program, and never handed to another", async () => {
  const { env, ...server } = trackedPrograms().server;
  await put({ ...server, env });

  expect((await put({ ...server, timeoutSeconds: 9 })).envNames).toEqual(["DATABASE"]);
  for (const change of [{ command: ["env"] }, { cwd: "/" }]) {
    const { body } = await api.send("PUT", "/v1/connections/own", { ...server, ...change });
    expect(body.errors).toEqual([{ path: "env", message: expect.stringContaining("must be given again") }]);
  }
});

test("a seventeenth program waits for room, which one that has been idle for a minute gives up", async () => {
  const programs = localPrograms(process.env.PATH, clock);
  onTestFinished(programs.close);
  const start = (signal = new AbortController().signal) => programs.start(["cat"], {}, signal);
  const [idle] = await Promise.all(Array.from({ length: 16 }, () => start()));
  idle.setIdle(true);

  await expect(start(AbortSignal.timeout(300))).rejects.toThrow("at most 16");
  await elapse(60_001);
  await start();
  expect((await idle.ended).how).toBe("exited with code 0");
});
