import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { createProject, heldReply, type Project, requestIdIn } from "./project.ts";

const HELPER = `name: helper
model: openai/gpt-5-mini
inputs: { message: string }
nodes: { assistant: { prompt: "{{input.message}}", history: true, mayAsk: true } }
`;

let project: Project;
beforeEach(async () => {
  project = await createProject(({ messages, toolResults: [result] }) => {
    const prompt = messages.findLast(({ role }) => role === "user").text;
    if (prompt === "fail") return { error: { status: 400, message: "No" } };
    if (prompt === "ask" && !result) return { toolCalls: [{ name: "ask_person", arguments: { question: "Who?" } }] };
    return `Re: ${result?.text ?? prompt}`;
  });
  await project.write("h.yaml", HELPER);
});
afterEach(() => project.close());

const piping = (input: string, ...args: string[]) => project.start(["chat", "h.yaml", ...args], { input }).done;
const say = (message: string) => ["run", "h.yaml", "--thread", "t", "--input", `message=${message}`];
const messages = async () => (await project.json("threads", "t")).items.map(({ message }) => message);

test("a piped chat answers line by line on a thread of its own, which run, preview and chat continue", async () => {
  const { code, stdout, stderr } = await piping("one\n\ntwo");
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Re: one\nRe: two\n" });
  const [, thread] = /consort chat h.yaml --thread (\S+)/.exec(stderr);
  await project.consort("run", "h.yaml", "--thread", thread, "--input", "message=three");
  await piping("four\n", "--thread", thread);
  expect(JSON.stringify(project.provider.calls.at(-1).body)).toMatch(/one.*Re: one.*two.*Re: three.*four/);
  const preview = await project.consort(
    "preview",
    "h.yaml",
    "assistant",
    "--thread",
    thread,
    "--input",
    "message=five",
  );
  expect(preview.stdout).toMatch(/from the user\none\n.*from the assistant\nRe: four\n.*Prompt\nfive/s);

  await piping("other\n");
  expect((await project.json("threads")).items.map(({ length }) => length).sort()).toEqual([1, 4]);
  expect((await project.consort("threads", thread)).stdout).toMatch(/one.*Re: one.*Re: four/s);
  await project.consort("delete", "thread", thread);
  expect((await project.consort("threads")).stdout).not.toContain(thread);
});

test("a pipe's next line never answers a request, and a chat at a terminal takes the open question up first", async () => {
  const piped = await piping("ask\nAda\n", "--thread", "t");
  expect(piped).toMatchObject({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/consort answer req_.*no later line/s),
  });
  const typed = await project.typing("Grace\nnext\n", "chat", "h.yaml", "--thread", "t");
  expect(typed).toMatchObject({ code: 0, stdout: "Re: Grace\nRe: next\n" });
  expect(await messages()).toEqual(["ask", "next"]);
});

test("a failed message ends a piped chat, and a person may go on after one", async () => {
  expect(await piping("fail\nlost\n", "--thread", "t")).toMatchObject({ code: 1, stdout: "" });
  const typed = await project.typing("fail\nagain\n", "chat", "h.yaml", "--thread", "t");
  expect(typed).toMatchObject({ code: 0, stdout: "Re: again\n", stderr: expect.stringContaining("failed") });
  expect(await messages()).toEqual(["again"]);
});

test("a run behind a paused one says what holds it up, and goes when that is answered", async () => {
  const id = requestIdIn((await project.consort(...say("ask"))).stderr);
  const queued = await project.consort(...say("later"));
  expect(queued).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(`queued on the thread t[^]*consort answer ${id}`),
  });
  await project.consort("answer", id, "--text", "Ada");
  expect(await messages()).toEqual(["ask", "later"]);
});

test("a run behind one whose process was killed carries that one on first", async () => {
  const { respond } = project.provider;
  project.provider.respond = () => heldReply("Never sent").reply;
  const killed = project.start(say("first"));
  await expect.poll(() => project.provider.calls.length).toBe(1);
  killed.child.kill("SIGKILL");
  await killed.done;
  project.provider.respond = respond;
  expect(await project.consort(...say("second"))).toMatchObject({ code: 0, stdout: "Re: second" });
  expect(await messages()).toEqual(["first", "second"]);
});

test("a chat needs one string input for its messages, and --input fixes the others", async () => {
  await project.write("h.yaml", HELPER.replace("message: string", "message: string, tone: string"));
  expect(await piping("hi\n")).toMatchObject({ code: 2, stderr: expect.stringContaining("message, tone") });
  expect(await piping("hi\n", "--input", "tone=dry")).toMatchObject({ code: 0, stdout: "Re: hi\n" });
  expect((await piping("hi\n", "--thread", "no good")).code).toBe(2);
});

test("the support desk runs with no key, and refunds only what is approved", async () => {
  const file = (name: string) => resolve("examples/support-desk", name);
  const pay = spawn(process.execPath, [file("pay.mjs"), "0"]);
  onTestFinished(() => void pay.kill());
  let log = "";
  pay.stdout.on("data", (text) => {
    log += text;
  });
  await once(pay.stdout, "data");
  await project.consort("connection", "add", "pay", "--type", "mcp", "--base-url", /http\S+/.exec(log)[0]);
  await project.consort("connection", "add", "dry", "--type", "scripted", "--rules", file("rules.yaml"));

  const lines = [
    "I was charged twice",
    "A-1001",
    "reject",
    "",
    "I was charged twice!",
    "A-1001",
    "approve",
    "It crashes",
  ];
  const { code, stdout, stderr } = await project.typing(
    lines.join("\n"),
    "chat",
    file("protocol.yaml"),
    "--model",
    "dry/any",
  );
  expect(stdout).toMatch(/could not make the refund.*refund has been made.*latest version/s);
  expect([code, stderr]).toEqual([0, expect.stringContaining("Scripted")]);
  expect(stderr).not.toContain("warning");
  await expect.poll(() => log.match(/Refunded.*/g)).toEqual(['Refunded 40 on order "A-1001"']);
  expect(project.provider.calls).toEqual([]);
});
